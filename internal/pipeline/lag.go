package pipeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
)

// Lag is how far a version has yet to go in a partition.
type Lag struct {
	Partition record.Partition
	kafka.Extent
	// Next is the checkpoint, or the partition's start if there is none.
	Next   int64
	client *kafka.Client
}

// Lags returns those of all the clients' partitions, in order. Checkpoints are read first,
// so one that is past its partition's end means that Kafka has lost records.
func Lags(ctx context.Context, ledger store.Ledger, clients []*kafka.Client) (lags []Lag, _ error) {
	checkpoints, err := ledger.Checkpoints(ctx)
	if err != nil {
		return nil, err
	}
	for _, client := range clients {
		extents, err := client.Extents(ctx)
		if err != nil {
			return nil, err
		}
		for _, partition := range slices.SortedFunc(maps.Keys(extents), record.Partition.Compare) {
			lag := Lag{Partition: partition, Extent: extents[partition], Next: extents[partition].Start, client: client}
			if checkpoint, ok := checkpoints[partition]; ok {
				lag.Next = checkpoint.Next
			}
			lags = append(lags, lag)
		}
	}
	return lags, nil
}

// Records counts offsets, so it includes transaction markers and what compaction has removed.
func (l Lag) Records() int64 { return max(0, l.End-max(l.Next, l.Start)) }

// Age returns how long ago the first record that waits was stamped, or zero if none waits.
func (l Lag) Age(ctx context.Context) (time.Duration, error) {
	stamp, err := l.client.TimeAt(ctx, l.Partition, max(l.Next, l.Start), l.End)
	if stamp.IsZero() {
		return 0, err
	}
	return max(0, time.Since(stamp)), nil
}
