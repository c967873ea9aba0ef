package pipeline

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/schemas"
)

// scoringBatches bounds the batches between decoding and the sink, however small they are.
const scoringBatches = 1024

// queue takes decoded batches through the model and the sink, in one order from end to end. So when
// a batch is stored, so is every earlier one of its partition, and its checkpoint can be saved as it is.
type queue struct {
	*Pipeline
	room    *semaphore.Weighted
	scoring chan record.Batch
	reviews chan []schemas.Review
}

func (p *Pipeline) newQueue() *queue {
	return &queue{
		Pipeline: p, room: semaphore.NewWeighted(p.config.QueueBytes),
		scoring: make(chan record.Batch, scoringBatches), reviews: make(chan []schemas.Review),
	}
}

func (q *queue) weigh(batch record.Batch) int64 { return min(int64(batch.Size()), q.config.QueueBytes) }

// send waits for room. toScore has a review for each of the batch's rows that has no status yet.
func (q *queue) send(ctx context.Context, batch record.Batch, toScore []schemas.Review) error {
	if err := q.room.Acquire(ctx, q.weigh(batch)); err != nil {
		return err
	}
	q.monitor.queue.Add(float64(batch.Size()))
	return errors.Join(flow.Send(ctx, q.scoring, batch), flow.Send(ctx, q.reviews, toScore))
}

// close lets the stages end once all that was sent is stored.
func (q *queue) close() { close(q.reviews) }

// quiet returns once the model has nothing to do.
func (q *queue) quiet(ctx context.Context) error {
	err := q.room.Acquire(ctx, q.config.QueueBytes)
	if err == nil {
		q.room.Release(q.config.QueueBytes)
	}
	return err
}

// run starts the stages in a group. They call stored for each batch, in order.
func (q *queue) run(ctx context.Context, group *errgroup.Group, stored func(record.Batch)) {
	results, scored := make(chan []schemas.Result), make(chan record.Batch)
	q.monitor.scorer.Store(q.scorer)
	q.monitor.queue.Set(0)
	group.Go(func() error { return q.scorer.Run(ctx, q.reviews, results) })
	group.Go(func() error {
		defer close(scored)
		for some := range results {
			batch := <-q.scoring
			attach(&batch, some)
			if err := flow.Send(ctx, scored, batch); err != nil {
				return err
			}
			q.room.Release(q.weigh(batch))
		}
		return nil
	})
	group.Go(func() error {
		return q.writer().Run(ctx, scored, func(batch record.Batch) {
			stored(batch)
			q.monitor.stored(batch)
		})
	})
}
