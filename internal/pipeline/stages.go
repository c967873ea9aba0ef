package pipeline

import (
	"context"

	"golang.org/x/sync/errgroup"

	"opine/consumer"
	"opine/internal/record"
	"opine/schemas"
)

// runStages feeds the queue from Kafka.
func (p *Pipeline) runStages(ctx context.Context, fetcher *consumer.Consumer, pauses *pauses) error {
	fetched, queue := make(chan record.Batch), p.newQueue()
	trials := newTrials(p, queue.quiet)
	var total tally

	group, ctx := errgroup.WithContext(ctx)
	queue.run(ctx, group, func(batch record.Batch) {
		p.decoder.forget(batch)
		fetcher.Ack(batch)
		total.add(batch, p.log)
		if p.config.Stored != nil {
			p.config.Stored(batch)
		}
	})
	group.Go(func() error { return fetcher.Run(ctx, fetched) })
	group.Go(func() error {
		defer queue.close()
		for batch := range fetched {
			if p.config.Fetched != nil {
				p.config.Fetched(batch)
			}
			p.throttle.wait(ctx, len(batch.Records))
			toScore, err := p.admit(ctx, &batch, pauses, trials)
			if err == nil {
				err = queue.send(ctx, batch, toScore)
			}
			if err != nil {
				return err
			}
		}
		return nil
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
