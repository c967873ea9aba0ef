package pipeline

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"opine/consumer"
	"opine/internal/flow"
	"opine/internal/record"
	"opine/schemas"
)

// scoringBatches bounds the batches between decoding and the sink, however small they are.
const scoringBatches = 1024

// runStages passes batches along in one order from end to end. So when a batch is stored, so is
// every earlier one of its partition, and its checkpoint can be saved as it is.
func (p *Pipeline) runStages(ctx context.Context, fetcher *consumer.Consumer, pauses *pauses) error {
	fetched, scoring, scored := make(chan record.Batch), make(chan record.Batch, scoringBatches), make(chan record.Batch)
	reviews, results := make(chan []schemas.Review), make(chan []schemas.Result)
	room := semaphore.NewWeighted(p.config.QueueBytes)
	weight := func(batch record.Batch) int64 { return min(int64(batch.Size()), p.config.QueueBytes) }
	trials := newTrials(p, func(ctx context.Context) error {
		err := room.Acquire(ctx, p.config.QueueBytes)
		if err == nil {
			room.Release(p.config.QueueBytes)
		}
		return err
	})
	var total tally
	p.monitor.scorer.Store(p.scorer)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return fetcher.Run(ctx, fetched) })
	group.Go(func() error {
		defer close(reviews)
		for batch := range fetched {
			toScore, err := p.admit(ctx, &batch, pauses, trials)
			if err == nil {
				err = room.Acquire(ctx, weight(batch))
			}
			if err != nil {
				return err
			}
			p.monitor.queue.Add(float64(batch.Size()))
			if err := errors.Join(flow.Send(ctx, scoring, batch), flow.Send(ctx, reviews, toScore)); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error { return p.scorer.Run(ctx, reviews, results) })
	group.Go(func() error {
		defer close(scored)
		for some := range results {
			batch := <-scoring
			attach(&batch, some)
			if err := flow.Send(ctx, scored, batch); err != nil {
				return err
			}
			room.Release(weight(batch))
		}
		return nil
	})
	group.Go(func() error {
		return p.writer().Run(ctx, scored, func(batch record.Batch) {
			p.decoder.forget(batch)
			fetcher.Ack(batch)
			total.add(batch, p.log)
			p.monitor.stored(batch)
		})
	})
	err := group.Wait()
	total.log(p.log)
	return err
}

// admit decodes a batch, or empties it if its partition is paused, and returns the reviews to score.
func (p *Pipeline) admit(ctx context.Context, batch *record.Batch, pauses *pauses, trials *trials) ([]schemas.Review, error) {
	if pauses.hold(batch) {
		return nil, nil
	}
	toScore, err := trials.decode(ctx, batch)
	if err != nil {
		return nil, err
	}
	if decoded := *batch; pauses.judge(batch) {
		p.decoder.forget(decoded)
		toScore = nil
	}
	logIncidents(*batch, p.log)
	return toScore, nil
}
