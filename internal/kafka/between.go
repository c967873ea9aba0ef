package kafka

import (
	"context"
	"fmt"
	"iter"

	"opine/internal/record"
)

// Between yields a partition's committed records from one offset up to another, which must both be within its
// [Extent]. It joins no group. An error ends it.
func (c *Client) Between(
	ctx context.Context, partition record.Partition, from, to int64,
) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		for at := (record.Checkpoint{Next: from}); at.Next < to; {
			fetched, err := c.fetchOne(ctx, partition, at.Next, FetchBytes)
			if err != nil {
				yield(record.Record{}, fmt.Errorf("read %s from offset %d: %w", partition, at.Next, err))
				return
			}
			for batch := range fetched.Batches(at) {
				at = batch.Checkpoint
				for _, r := range batch.Records {
					if r.Offset >= to || !yield(r, nil) {
						return
					}
				}
			}
		}
	}
}
