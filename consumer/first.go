package consumer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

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
	for _, partition := range slices.SortedFunc(maps.Keys(extents), func(a, b record.Partition) int { return cmp.Compare(a.ID, b.ID) }) {
		c := &cursor{partition: partition, at: record.Checkpoint{Next: extents[partition].Start}}
		for limit > 0 && c.at.Next < extents[partition].End {
			batches, err := fetchOnce(ctx, client, c)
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

func fetchOnce(ctx context.Context, client *kafka.Client, c *cursor) ([]record.Batch, error) {
	response, err := client.Fetch(ctx, fetchRequest([]*cursor{c}))
	if err != nil || len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
		return nil, err
	}
	p := response.Topics[0].Partitions[0]
	if p.ErrorCode != 0 {
		return nil, kafkago.Error(p.ErrorCode)
	}
	return readBatches(c.partition, c.at, p)
}
