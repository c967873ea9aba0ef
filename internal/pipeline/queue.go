package pipeline

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/schemas"
)

// maxQueuedBatches bounds the queue however small its batches are.
const maxQueuedBatches = 1024

// queue holds decoded batches while the model works on their reviews. It is bounded in bytes.
type queue struct {
	// batches and reviews are in the same order: each batch has one slice of reviews, which may be empty.
	batches chan record.Batch
	reviews chan []schemas.Review

	maxBytes int64
	room     *semaphore.Weighted
	// unstoredBytes rises here, and falls once a batch is stored.
	unstoredBytes prometheus.Gauge
}

func newQueue(maxBytes int64, unstoredBytes prometheus.Gauge) *queue {
	unstoredBytes.Set(0)
	return &queue{
		batches:       make(chan record.Batch, maxQueuedBatches),
		reviews:       make(chan []schemas.Review),
		maxBytes:      maxBytes,
		room:          semaphore.NewWeighted(maxBytes),
		unstoredBytes: unstoredBytes,
	}
}

// send waits for room, and then adds a batch.
func (q *queue) send(ctx context.Context, batch record.Batch) error {
	if err := q.room.Acquire(ctx, q.weight(batch)); err != nil {
		return err
	}
	q.unstoredBytes.Add(float64(batch.Size()))
	reviews := unscoredReviews(batch)
	// The batch goes first, so that results never come back for a batch that is not there.
	if err := flow.Send(ctx, q.batches, batch); err != nil {
		return err
	}
	return flow.Send(ctx, q.reviews, reviews)
}

// release gives back the room of a batch that has been scored and handed on.
func (q *queue) release(batch record.Batch) { q.room.Release(q.weight(batch)) }

// weight lets a batch that is larger than the whole queue pass, by itself.
func (q *queue) weight(batch record.Batch) int64 { return min(int64(batch.Size()), q.maxBytes) }

// awaitEmpty returns once every batch that was sent has been released, and so the model has nothing to do.
func (q *queue) awaitEmpty(ctx context.Context) error {
	if err := q.room.Acquire(ctx, q.maxBytes); err != nil {
		return err
	}
	q.room.Release(q.maxBytes)
	return nil
}

// close lets the later stages end once all that was sent is stored.
func (q *queue) close() { close(q.reviews) }
