package pipeline

import (
	"context"
	"time"

	"go.uber.org/zap"

	"opine/internal/record"
)

// Preview reads up to limit of a topic's first records as a pipeline on an empty database would.
// It joins no group and writes nothing. An outage is an error.
func Preview(ctx context.Context, topic Topic, limit int) ([]Decoded, error) {
	batches, err := topic.Client.First(ctx, limit)
	if err != nil {
		return nil, err
	}
	nothingStored := func(context.Context, []record.ReviewKey) (map[record.ReviewKey]record.PriorState, error) {
		return nil, nil
	}
	d := newDecoder([]Topic{topic}, nothingStored, func(time.Duration) {}, zap.NewNop())
	var all []Decoded
	for _, batch := range batches {
		decoded, err := d.read(ctx, batch, nil)
		if err != nil {
			return nil, err
		}
		all = append(all, decoded...)
	}
	return all, nil
}
