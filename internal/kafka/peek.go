package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"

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
			batches, err := c.fetchOnce(ctx, partition, at, FetchBytes)
			if err != nil {
				return nil, fmt.Errorf("read %s from offset %d: %w", partition, at.Next, err)
			}
			for _, batch := range batches {
				batch.Records = batch.Records[:min(len(batch.Records), limit)]
				first, limit, at = append(first, batch), limit-len(batch.Records), batch.Checkpoint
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
		batches, err := c.fetchOnce(ctx, partition, at, 1) // Kafka then sends a single batch.
		if err != nil {
			return time.Time{}, fmt.Errorf("read %s at offset %d: %w", partition, at.Next, err)
		}
		for _, batch := range batches {
			at = batch.Checkpoint
			if len(batch.Records) > 0 {
				return batch.Records[0].Time, nil
			}
		}
	}
	return time.Time{}, nil
}

func (c *Client) fetchOnce(
	ctx context.Context, partition record.Partition, at record.Checkpoint, bytes int32,
) ([]record.Batch, error) {
	response, err := c.Fetch(ctx, []record.Position{{Partition: partition, Offset: at.Next}}, bytes)
	if err != nil || len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
		return nil, err
	}
	p := response.Topics[0].Partitions[0]
	if p.ErrorCode != 0 {
		return nil, kafkago.Error(p.ErrorCode)
	}
	batches, _, err := ReadBatches(partition, at, p)
	return batches, err
}
