package bench

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"opine/internal/probe"
)

// alone returns the speed of the session on batches that are sorted by length. It steps through
// them by the golden ratio, so wherever the time runs out, each length has had its share.
func (b *bench) alone(ctx context.Context, batches []probe.Batch) (float64, error) {
	var taken, sentences atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	for range b.inside.Workers() {
		group.Go(func() error {
			for due := true; due; due = time.Since(began) < b.Duration {
				_, place := math.Modf(float64(taken.Add(1)) * math.Phi)
				batch := batches[int(place*float64(len(batches)))]
				if err := ctx.Err(); err != nil {
					return err
				} else if err := batch.Run(); err != nil {
					return err
				}
				sentences.Add(int64(batch.Sentences))
			}
			return nil
		})
	}
	err := group.Wait()
	return round(float64(sentences.Load()) / time.Since(began).Seconds()), err
}
