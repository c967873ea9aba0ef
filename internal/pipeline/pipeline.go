// Package pipeline takes records from Kafka through the model into ClickHouse. It joins the packages consumer,
// infer, aggregate and sink, and stages.go has the path of a batch from one end to the other.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"opine/consumer"
	"opine/infer"
	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/store"
	"opine/sink"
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
	// SessionTimeout and AcceptTopicIDs are those of [consumer.Config].
	SessionTimeout time.Duration
	AcceptTopicIDs []string
	// QueueBytes bounds the records between decoding and the sink. The scorer's own bound is the one
	// that normally holds, but it knows nothing of records that are skipped or mostly other fields.
	QueueBytes int64
	// PauseAfter is how many of a partition's latest records are watched. When nearly all of them
	// fail, the partition is paused. Zero never pauses, not even for a topic that is misread.
	PauseAfter int
	// FlushInterval is how long rows wait for others before an insert.
	FlushInterval time.Duration
	// DrainTimeout is how long a stop waits for fetched records to be stored.
	DrainTimeout time.Duration
	// DeadLetterTopic may be nil.
	DeadLetterTopic *kafka.Client
	// OutputTopics get the results, by the topic that is read.
	OutputTopics map[string]*kafka.Client
	// UntilIdle stops the pipeline once the topics are stored to their ends, by this worker or by others.
	UntilIdle bool
	// FinishUpkeep, if set, returns once all that is worked out from a version's rows is up to date.
	FinishUpkeep func(context.Context, store.Version) error
	// Rate, if set, is the most reviews to score in a second, until the backlog is done.
	Rate float64
	// Progress, if set, is told how much of a backlog is stored.
	Progress func(done, total int64)
	// Monitor, if not nil, is kept up to date.
	Monitor *Monitor
	// Fetched and Stored, if set, are shown each batch as it enters and as it leaves.
	Fetched, Stored func(record.Batch)
}

// Pipeline fills one version in one process. It runs once.
type Pipeline struct {
	config   Config
	db       *store.DB
	ledger   store.Ledger
	clients  []*kafka.Client
	scorer   *infer.Scorer
	decoder  *decoder
	monitor  *Monitor
	throttle *throttle
	log      *zap.Logger
	// earlierPauses were stored before this run started.
	earlierPauses map[record.Partition]store.Incident
}

// New returns a Pipeline that fills the configured version, whose bundle the scorer must hold.
func New(config Config, db *store.DB, scorer *infer.Scorer, log *zap.Logger) *Pipeline {
	p := &Pipeline{
		config:   config,
		db:       db,
		ledger:   db.Ledger(config.Version.ID),
		scorer:   scorer,
		monitor:  cmp.Or(config.Monitor, NewMonitor()),
		throttle: newThrottle(config.Rate),
		log:      log,
	}
	for _, topic := range config.Topics {
		p.clients = append(p.clients, topic.Client)
	}
	stored := func(ctx context.Context, keys []record.ReviewKey) (map[record.ReviewKey]record.PriorState, error) {
		return db.Earlier(ctx, config.Version.ID, keys)
	}
	p.decoder = newDecoder(config.Topics, stored, p.monitor.timer("decode"), log)
	p.decoder.undos = db.Undos
	return p
}

// ErrStopped means that work is left, and that the next run goes on with it.
var ErrStopped = errors.New("stopped")

var errNotDrained = fmt.Errorf("%w before the topic was drained: the next run goes on from here", ErrStopped)

// Run works until ctx ends or, under UntilIdle, until the topics are drained and the upkeep is
// finished. Either way it first stores and commits all that it has fetched.
func (p *Pipeline) Run(ctx context.Context) error {
	var paused error
	err := p.RunDuring(ctx, func(ctx context.Context) error {
		if p.config.UntilIdle {
			paused = p.awaitIdle(ctx)
		} else {
			<-ctx.Done()
		}
		return nil
	})
	if err != nil || !p.config.UntilIdle {
		return err
	}
	if ctx.Err() != nil {
		return errNotDrained
	}
	return cmp.Or(p.FinishUpkeep(ctx), paused)
}

// RunDuring works until task returns, and then stores and commits all that it has fetched.
// The task's context ends with ctx, and when the work fails.
func (p *Pipeline) RunDuring(ctx context.Context, task func(context.Context) error) error {
	ctx = p.monitor.CountRetries(ctx)
	pauses := newPauses(p.config.PauseAfter)
	fetcher := consumer.New(consumer.Config{
		Group:          p.config.Version.Group(p.config.GroupPrefix),
		Ledger:         p.ledger,
		SessionTimeout: p.config.SessionTimeout,
		AcceptTopicIDs: p.config.AcceptTopicIDs,
		Paused:         pauses.paused,
	}, p.clients, p.log)
	err := flow.Retry(ctx, p.log, "cannot read the incidents", func() (err error) {
		p.earlierPauses, err = p.storedPauses(ctx)
		return err
	})
	if err != nil { // Only the end of ctx stops that retry, so the task returns at once too.
		return task(ctx)
	}

	// The stages outlive ctx, so that they can drain.
	work, abandon := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abandon(nil)
	watch, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	var watchers sync.WaitGroup
	var taskErr error
	if p.config.Monitor != nil {
		watchers.Go(func() { p.watch(watch, fetcher) })
	}
	watchers.Go(func() {
		taskErr = task(watch)
		p.throttle.lift()
		fetcher.Drain()
		if flow.Sleep(work, p.config.DrainTimeout) == nil {
			abandon(fmt.Errorf("%w, but fetched records were not stored within %s: the next run reads them again",
				ErrStopped, p.config.DrainTimeout))
		}
	})

	err = p.runStages(work, fetcher, pauses)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(work)
	}
	stopWatching()
	abandon(nil)
	watchers.Wait()
	return cmp.Or(err, taskErr)
}

// FinishUpkeep calls that of the Config for the pipeline's version.
func (p *Pipeline) FinishUpkeep(ctx context.Context) error {
	if p.config.FinishUpkeep == nil {
		return nil
	}
	return p.config.FinishUpkeep(ctx, p.config.Version)
}

func (p *Pipeline) writer() *sink.Writer {
	return sink.New(sink.Config{
		Version:         p.config.Version,
		FlushInterval:   p.config.FlushInterval,
		DeadLetterTopic: p.config.DeadLetterTopic,
		OutputTopics:    p.config.OutputTopics,
		Took:            p.monitor.timer("store"),
	}, p.db, p.log)
}
