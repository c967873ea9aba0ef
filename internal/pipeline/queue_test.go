package pipeline

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/prometheus/client_golang/prometheus"

	"opine/internal/record"
)

// The stage after the model takes a batch for each result, and would wait for ever for one that is not there.
func TestAStopNeverLeavesTheModelWithReviewsWhoseBatchIsMissing(t *testing.T) {
	for _, full := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			q := newQueue(1, prometheus.NewGauge(prometheus.GaugeOpts{}))
			for full && len(q.batches) < cap(q.batches) {
				q.batches <- record.Batch{}
			}
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			sent := make(chan error)
			go func() { sent <- q.send(ctx, record.Batch{}) }()
			synctest.Wait()
			if full {
				select {
				case <-q.reviews:
					t.Error("the model got reviews before their batch had a place")
				default:
				}
			} else if len(q.batches) != 1 {
				t.Error("the reviews are on offer, and their batch is not queued")
			}
			stop()
			if err := <-sent; err == nil {
				t.Error("the batch counts as sent")
			}
		})
	}
}
