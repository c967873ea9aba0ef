package consumer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/kafka"
	"opine/internal/record"
)

// First returns up to limit records from the start of a topic, one partition after another.
// It joins no group, and does not wait for an outage to end.
func First(ctx context.Context, client *kafka.Client, limit int) ([]record.Batch, error) {
	extents, err := client.Extents(ctx)
	if err != nil {
		return nil, err
	}
	var first []record.Batch
	for _, partition := range slices.SortedFunc(maps.Keys(extents), record.Partition.Compare) {
		c := &cursor{partition: partition, at: record.Checkpoint{Next: extents[partition].Start}}
		for limit > 0 && c.at.Next < extents[partition].End {
			batches, err := fetchOnce(ctx, client, c, fetchBytes)
			if err != nil {
				return nil, fmt.Errorf("read %s from offset %d: %w", partition, c.at.Next, err)
			}
			for _, batch := range batches {
				batch.Records = batch.Records[:min(len(batch.Records), limit)]
				first, limit, c.at = append(first, batch), limit-len(batch.Records), batch.Checkpoint
			}
		}
	}
	return first, nil
}

// TimeAt returns the timestamp of the first record from an offset on, or zero if there is none nearby.
func TimeAt(ctx context.Context, client *kafka.Client, partition record.Partition, offset, end int64) (time.Time, error) {
	const mostMarkers = 4
	c := &cursor{partition: partition, at: record.Checkpoint{Next: offset}}
	for i := 0; i < mostMarkers && c.at.Next < end; i++ {
		batches, err := fetchOnce(ctx, client, c, 1) // Kafka then sends a single batch.
		if err != nil {
			return time.Time{}, fmt.Errorf("read %s at offset %d: %w", partition, c.at.Next, err)
		}
		for _, batch := range batches {
			if c.at = batch.Checkpoint; len(batch.Records) > 0 {
				return batch.Records[0].Time, nil
			}
		}
	}
	return time.Time{}, nil
}

func fetchOnce(ctx context.Context, client *kafka.Client, c *cursor, bytes int32) ([]record.Batch, error) {
	response, err := client.Fetch(ctx, fetchRequest([]*cursor{c}, bytes))
	if err != nil || len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
		return nil, err
	}
	p := response.Topics[0].Partitions[0]
	if p.ErrorCode != 0 {
		return nil, kafkago.Error(p.ErrorCode)
	}
	batches, _, err := readBatches(c.partition, c.at, p)
	return batches, err
}
