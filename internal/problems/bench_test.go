package problems

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

// BenchmarkGroupingAtTenTimesTheHistory groups the same arrivals after some history, and after ten times as much.
// It reports the ratios of their times, and of the memory that the groups take.
func BenchmarkGroupingAtTenTimesTheHistory(b *testing.B) {
	const history, arrivals, rounds = 3000, 200, 5
	var texts []string
	for _, review := range testenv.SampleReviews(b) {
		texts = append(texts, review.Text)
	}
	w, sample, stored := newWorld(b), scored(b, "", texts...), 0
	arrive := func(n int) {
		reviews := make([]insighttest.Review, n)
		for i := range reviews {
			reviews[i] = sample[stored%len(sample)]
			reviews[i].ID, stored = fmt.Sprint(stored*7919%1_000_003), stored+1
		}
		// Inserts are all of one size, since a connection keeps the buffer of its largest.
		for some := range slices.Chunk(reviews, history) {
			insighttest.Store(b, w.db, w.version.ID, some...)
		}
	}
	measure := func(upTo int) (seconds, heap float64) {
		arrive(upTo - stored)
		w.finish(w.step)
		least := time.Hour
		for range rounds {
			arrive(arrivals)
			began := time.Now()
			for more := true; more; {
				var err error
				more, err = w.step.Do(b.Context(), w.version)
				testenv.Check(b, err)
			}
			least = min(least, time.Since(began))
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return least.Seconds(), float64(memory.HeapAlloc)
	}
	seconds, heap := measure(history)
	laterSeconds, laterHeap := measure(10 * history)
	b.ReportMetric(laterSeconds/seconds, "time-ratio")
	b.ReportMetric(laterHeap/heap, "heap-ratio")
}
