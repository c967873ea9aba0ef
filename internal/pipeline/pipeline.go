// Package pipeline joins the four stages: consumer, infer, aggregate and sink.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"opine/aggregate"
	"opine/consumer"
	"opine/infer"
	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/store"
	"opine/schemas"
	"opine/sink"
)

// These bound the batches between decoding and storing. The scorer's own bound is the one that
// normally holds, but it knows nothing of the records that are skipped or mostly other fields.
const (
	scoringBatches = 1024
	scoringBytes   = 32 << 20
)

// Topic is a topic to read.
type Topic struct {
	Client  *kafka.Client
	Mapping *source.Mapping
	// BackfillOf, if set, is the live topic whose ids this one shares, and whose records always win.
	BackfillOf string
}

// Config holds a Pipeline's settings.
type Config struct {
	Version store.Version
	// GroupPrefix starts the name of the consumer group.
	GroupPrefix string
	// Topics has at least one, and all are in one cluster.
	Topics []Topic
	// FlushInterval is how long rows wait for others before an insert.
	FlushInterval time.Duration
	// DrainTimeout is how long a stop waits for fetched records to be stored.
	DrainTimeout time.Duration
	// DeadLetterTopic may be nil.
	DeadLetterTopic *kafka.Client
	// OutputTopics get the results, by the topic whose ids the reviews have.
	OutputTopics map[string]*kafka.Client
	// UntilIdle stops the pipeline once all of the topics is stored, by this worker or by others.
	UntilIdle bool
	// Progress, if set under UntilIdle, is told how many offsets of the backlog are stored.
	Progress func(done, total int64)
}

// Pipeline is one worker.
type Pipeline struct {
	config Config
	db     *store.DB
	scorer *infer.Scorer
	log    *zap.Logger
}

// New returns a worker that fills the configured version, whose bundle the scorer must hold.
func New(config Config, db *store.DB, scorer *infer.Scorer, log *zap.Logger) *Pipeline {
	return &Pipeline{config: config, db: db, scorer: scorer, log: log}
}

// Run works until ctx ends or, under UntilIdle, until the topics are drained and the roll-ups are
// refreshed. Either way it first stores and commits all that it has fetched.
func (p *Pipeline) Run(ctx context.Context) error {
	var clients []*kafka.Client
	for _, topic := range p.config.Topics {
		clients = append(clients, topic.Client)
	}
	fetcher := consumer.New(consumer.Config{
		Group:       p.config.Version.Group(p.config.GroupPrefix),
		Checkpoints: p.checkpoints,
	}, clients, p.log)

	// The stages outlive ctx, so that they can drain.
	work, abandon := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abandon(nil)
	watch, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	var watcher errgroup.Group
	watcher.Go(func() error {
		if p.config.UntilIdle {
			p.awaitIdle(watch)
		} else {
			<-watch.Done()
		}
		fetcher.Drain()
		select {
		case <-work.Done():
		case <-time.After(p.config.DrainTimeout):
			abandon(fmt.Errorf("fetched records were not stored within %s of the stop: the next run reads them again", p.config.DrainTimeout))
		}
		return nil
	})

	err := p.runStages(work, fetcher)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(work)
	}
	stopWatching()
	abandon(nil)
	if err = errors.Join(err, watcher.Wait()); err != nil || !p.config.UntilIdle {
		return err
	}
	if ctx.Err() != nil {
		return errors.New("stopped before the topic was drained: the next run goes on from here")
	}
	return aggregate.New(p.db).Refresh(ctx)
}

func (p *Pipeline) checkpoints(ctx context.Context) (map[record.Partition]record.Checkpoint, error) {
	return p.db.Checkpoints(ctx, p.config.Version.ID)
}

func (p *Pipeline) earlier(ctx context.Context, reviews []record.Review) (map[record.Review]record.Earlier, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute) // It ends a query on a connection that has stalled.
	defer cancel()
	return p.db.Earlier(ctx, p.config.Version.ID, reviews)
}

func weight(batch record.Batch) int64 { return int64(min(batch.Size(), scoringBytes)) }

// runStages passes batches along in one order from end to end. So when a batch is stored, so is
// every earlier one of its partition, and its checkpoint can be saved as it is.
func (p *Pipeline) runStages(ctx context.Context, fetcher *consumer.Consumer) error {
	writer := sink.New(sink.Config{
		Version:         p.config.Version.ID,
		FlushInterval:   p.config.FlushInterval,
		DeadLetterTopic: p.config.DeadLetterTopic,
		OutputTopics:    p.config.OutputTopics,
	}, p.db, p.log)
	fetched, scoring, scored := make(chan record.Batch), make(chan record.Batch, scoringBatches), make(chan record.Batch)
	reviews, results := make(chan []schemas.Review), make(chan []schemas.Result)
	decoder := newDecoder(p.config.Topics, p.earlier)
	room := semaphore.NewWeighted(scoringBytes)
	var total tally

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return fetcher.Run(ctx, fetched) })
	group.Go(func() error {
		defer close(reviews)
		for batch := range fetched {
			toScore, err := p.decode(ctx, decoder, &batch)
			if err == nil {
				err = room.Acquire(ctx, weight(batch))
			}
			if err != nil {
				return err
			}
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
			room.Release(weight(batch))
			attach(&batch, some)
			if err := flow.Send(ctx, scored, batch); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error {
		return writer.Run(ctx, scored, func(batch record.Batch) {
			decoder.forget(batch)
			fetcher.Ack(batch)
			total.add(batch, p.log)
		})
	})
	err := group.Wait()
	total.log(p.log)
	return err
}
