package pipeline

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"opine/consumer"
	"opine/internal/flow"
	"opine/internal/record"
	"opine/schemas"
)

// runStages takes each batch through four stages, which run side by side: fetch, decode, score and store.
// Batches keep one order from end to end. So when one is stored, so is every earlier one of its partition,
// and its checkpoint can be saved as it is.
func (p *Pipeline) runStages(ctx context.Context, fetcher *consumer.Consumer, pauses *pauses) error {
	fetched := make(chan record.Batch)
	decoded := newQueue(p.config.QueueBytes, p.monitor.queue)
	scored := make(chan record.Batch)
	var total tally
	acknowledge := func(batch record.Batch) {
		p.decoder.forget(batch)
		fetcher.Ack(batch)
		total.add(batch, p.log)
		if p.config.Stored != nil {
			p.config.Stored(batch)
		}
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return fetcher.Run(ctx, fetched) })
	group.Go(func() error { return p.decode(ctx, fetched, decoded, pauses) })
	group.Go(func() error { return p.score(ctx, decoded, scored) })
	group.Go(func() error { return p.store(ctx, scored, acknowledge) })
	err := group.Wait()
	total.log(p.log)
	return err
}

// decode turns the records of each batch into rows and dead letters.
func (p *Pipeline) decode(ctx context.Context, in <-chan record.Batch, out *queue, pauses *pauses) error {
	defer out.close()
	crashes := newCrashFinder(p.ledger, p.decoder, p.scorer, out.awaitEmpty, p.log)
	habits := newHabits(p.config.Topics, p.log)
	for batch := range in {
		if p.config.Fetched != nil {
			p.config.Fetched(batch)
		}
		p.throttle.wait(ctx, len(batch.Records))
		batch, err := p.decodeBatch(ctx, batch, pauses, habits, crashes)
		if err != nil {
			return err
		}
		logIncidents(batch, p.log)
		if err := out.send(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// decodeBatch only calls the decoder, but for some rare cases: a partition is paused if its records nearly all
// fail (pauses.go) or would be misread (habits.go), and a batch on which earlier workers crashed is scored by
// itself (crashes.go).
func (p *Pipeline) decodeBatch(
	ctx context.Context, batch record.Batch, pauses *pauses, habits *habits, crashes *crashFinder,
) (record.Batch, error) {
	if empty, paused := pauses.emptyIfPaused(batch); paused {
		return empty, nil
	}
	suspect, err := crashes.suspects(ctx, batch)
	if err != nil {
		return batch, err
	}

	began := time.Now()
	var misread string
	var read alreadyRead
	if p.config.PauseAfter > 0 {
		if read, misread, err = habits.cutBeforeMisread(ctx, &batch); err != nil {
			return batch, err
		}
	}

	if suspect {
		err = crashes.isolate(ctx, &batch)
	} else {
		err = p.decoder.decodeRest(ctx, &batch, read, began)
	}
	if err != nil {
		return batch, err
	}

	if incidentOnly, paused := pauses.pauseIfFailing(batch); paused {
		p.decoder.forget(batch)
		return incidentOnly, nil
	}
	if misread != "" {
		pauses.pauseAfter(&batch, misread)
	}
	return batch, nil
}

// score runs the model on each batch's reviews, and puts the results into their rows.
// The scorer works on many batches at once, and answers in the order that it was asked.
func (p *Pipeline) score(ctx context.Context, in *queue, out chan<- record.Batch) error {
	defer close(out)
	p.monitor.scorer.Store(p.scorer)
	results := make(chan []schemas.Result)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return p.scorer.Run(ctx, in.reviews, results) })
	group.Go(func() error {
		for ofOneBatch := range results {
			batch := <-in.batches
			attachResults(&batch, ofOneBatch)
			if err := flow.Send(ctx, out, batch); err != nil {
				return err
			}
			in.release(batch)
		}
		return nil
	})
	return group.Wait()
}

// store writes the batches to ClickHouse, and calls stored for each, in order, once its rows and its
// checkpoint are confirmed.
func (p *Pipeline) store(ctx context.Context, in <-chan record.Batch, stored func(record.Batch)) error {
	return p.writer().Run(ctx, in, func(batch record.Batch) {
		stored(batch)
		p.monitor.stored(batch)
	})
}
