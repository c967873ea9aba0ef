package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"opine/internal/record"
)

// First returns up to limit records from the start of a topic, one partition after another.
// It joins no group, and does not wait for an outage to end.
func (c *Client) First(ctx context.Context, limit int) ([]record.Batch, error) {
	extents, err := c.Extents(ctx)
	if err != nil {
		return nil, err
	}
	var first []record.Batch
	for _, partition := range slices.SortedFunc(maps.Keys(extents), record.Partition.Compare) {
		at := record.Checkpoint{Next: extents[partition].Start}
		for limit > 0 && at.Next < extents[partition].End {
			fetched, err := c.fetchOne(ctx, partition, at.Next, FetchBytes)
			if err != nil {
				return nil, fmt.Errorf("read %s from offset %d: %w", partition, at.Next, err)
			}
			for batch := range fetched.Batches(at) {
				batch.Records = batch.Records[:min(len(batch.Records), limit)]
				first, limit, at = append(first, batch.Batch), limit-len(batch.Records), batch.Checkpoint
				if limit == 0 {
					break
				}
			}
		}
	}
	return first, nil
}

// TimeAt returns the timestamp of the first record from an offset on, or zero if there is none nearby.
func (c *Client) TimeAt(ctx context.Context, partition record.Partition, offset, end int64) (time.Time, error) {
	const mostMarkers = 4
	at := record.Checkpoint{Next: offset}
	for i := 0; i < mostMarkers && at.Next < end; i++ {
		fetched, err := c.fetchOne(ctx, partition, at.Next, 1) // Kafka then sends a single batch.
		if err != nil {
			return time.Time{}, fmt.Errorf("read %s at offset %d: %w", partition, at.Next, err)
		}
		for batch := range fetched.Batches(at) {
			at = batch.Checkpoint
			if len(batch.Records) > 0 {
				return batch.Records[0].Time, nil
			}
		}
	}
	return time.Time{}, nil
}

func (c *Client) fetchOne(ctx context.Context, partition record.Partition, offset int64, bytes int32) (Fetched, error) {
	fetched, err := c.Fetch(ctx, []record.Position{{Partition: partition, Offset: offset}}, bytes)
	if err != nil || len(fetched) == 0 {
		return Fetched{}, err
	}
	return fetched[0], fetched[0].Err
}
