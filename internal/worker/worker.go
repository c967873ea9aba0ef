// Package worker starts what `opine run` is: a process that waits for its servers, sets up the database,
// and then scores its topics into the active version, whichever that becomes.
package worker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/ops"
	"opine/internal/pipeline"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/internal/store"
	"opine/internal/upkeep"
	"opine/internal/versions"
)

// Topic says how one topic is read, and where its results go.
type Topic struct {
	Name    string
	Mapping *source.Mapping
	// BackfillOf is the live topic whose ids a backfill shares. It is empty for a live topic.
	BackfillOf string
	// Output is the topic that also gets the results, or empty.
	Output string
}

// Live returns the topic that the reviews are stored under: a backfill's live topic, or else the topic itself.
func (t Topic) Live() string { return cmp.Or(t.BackfillOf, t.Name) }

// Config holds a Worker's settings. Start from DefaultConfig.
type Config struct {
	Cluster kafka.Cluster
	// Topics has at least one.
	Topics []Topic
	// DeadLetterTopic also gets each dead letter, unless it is empty.
	DeadLetterTopic string
	// Registry is the schema registry that the topics' mappings use, or nil.
	Registry *wire.Registry
	// Pipeline needs no version, topics or monitor: the worker fills those in.
	Pipeline pipeline.Config
	Infer    infer.Config
	// Bundle is the one that the user named, or nil. See [versions.Active].
	Bundle *infer.Bundle
	// StartTimeout is how long to wait for servers that are not up yet.
	StartTimeout time.Duration
	// NoMigrate fails on a database whose schema is behind, in place of updating it.
	NoMigrate bool
	// Listen is where to serve metrics and health, as [ops.Listen] takes it. If it is empty, nothing is served.
	Listen string
	// Profiling also serves /debug/pprof/ there.
	Profiling bool
}

// DefaultConfig has the defaults of `opine run`, and no cluster or topic.
func DefaultConfig() Config {
	return Config{
		Pipeline: pipeline.Config{
			GroupPrefix:    "opine",
			QueueBytes:     32 << 20,
			PauseAfter:     100,
			FlushInterval:  time.Second,
			DrainTimeout:   time.Minute,
			SessionTimeout: 10 * time.Second,
		},
		Infer:        infer.Config{MaxWait: 200 * time.Millisecond},
		StartTimeout: time.Minute,
	}
}

// Worker reads topics into a database.
type Worker struct {
	config Config
	db     *store.DB
	// clients has one for each topic that is read or written, by name.
	clients map[string]*kafka.Client
	upkeep  *upkeep.Loop
	log     *zap.Logger
}

// New returns a worker that has connected to nothing yet. The caller must close it, and keeps the database.
func New(config Config, db *store.DB, log *zap.Logger) *Worker {
	w := &Worker{config: config, db: db, clients: map[string]*kafka.Client{}, log: log}
	w.addClients()
	w.upkeep = upkeep.New(upkeep.Tools{
		DB: db, Infer: config.Infer, OutputTopics: w.config.Pipeline.OutputTopics, Log: log,
	})
	w.config.Pipeline.FinishUpkeep = w.upkeep.Finish
	return w
}

// Close drops the connections to Kafka, and what the upkeep has loaded.
func (w *Worker) Close() {
	w.upkeep.Close()
	for _, client := range w.clients {
		client.Close()
	}
}

// shortRun is how long a run under UntilIdle does without the loop of the upkeep. It finishes that at its end anyway.
const shortRun = 5 * time.Second

// errStoppedEarly means that the context ended while the worker was still starting.
var errStoppedEarly = errors.New("stopped before any record was read")

// Run works until ctx ends or, under UntilIdle, until the topics are drained. Either way it first stores
// and commits all that it has fetched.
func (w *Worker) Run(ctx context.Context) error {
	work := w.Work()
	if w.config.Listen != "" {
		work.Pipeline.Monitor = pipeline.NewMonitor()
		work.Pipeline.Monitor.Registry.MustRegister(w.upkeep.Failures)
		endpoints, err := serve(w.config.Listen, work.Pipeline.Monitor, w.config.Profiling)
		if err != nil {
			return err
		}
		defer endpoints.Close()
		w.log.Info("serving metrics", zap.String("address", endpoints.address))
		ctx = work.Pipeline.Monitor.CountRetries(ctx)
	}

	heartbeat := w.newHeartbeat()
	defer heartbeat.start(ctx)()
	work.Blocked = heartbeat.setBlocked

	version, scorer, err := w.start(ctx)
	switch {
	case err != nil && ctx.Err() == nil:
		return err
	case err != nil && work.Pipeline.UntilIdle:
		return errStoppedEarly
	case err != nil:
		return nil // A worker that runs until it is stopped has done as it was asked.
	}
	if err := versions.FreeDropped(ctx, w.db); err != nil && ctx.Err() == nil {
		w.log.Warn("cannot free what an interrupted drop left: see opine versions list", zap.Error(err))
	}
	work.Pipeline.Stored = heartbeat.counting(w.rubOutErased(ctx, work.Pipeline.Stored))
	w.log.Info("started", zap.Strings("topics", w.topicNames()), zap.String("database", w.db.Name()),
		zap.String("version", version.ID), zap.String("device", string(scorer.Device())))
	var delay time.Duration
	if work.Pipeline.UntilIdle {
		delay = shortRun
	}
	defer w.upkeep.Start(ctx, delay)()
	return work.Follow(ctx, version, scorer)
}

// start waits for the servers and the topics, and returns the active version with a scorer of its bundle.
func (w *Worker) start(ctx context.Context) (version store.Version, scorer *infer.Scorer, err error) {
	err = w.awaitServers(ctx, func(starting context.Context) error {
		if err := w.reachServers(starting); err != nil {
			return err
		}
		// The timeout is for servers that are down. A long migration or a large bundle may outlast it.
		err := w.prepare(ctx)
		if err == nil {
			version, scorer, err = versions.Active(ctx, w.db, w.config.Bundle, w.config.Infer)
		}
		return versions.UnlessOutage(err)
	})
	if err != nil {
		return version, nil, err
	}
	if err := w.awaitTopics(ctx, version, w.config.Pipeline.UntilIdle); err != nil {
		return version, nil, errors.Join(err, scorer.Close())
	}
	return version, scorer, nil
}

// prepare makes the topics that are written to, and the tables.
func (w *Worker) prepare(ctx context.Context) error {
	if deadLetters := w.config.Pipeline.DeadLetterTopic; deadLetters != nil {
		if err := deadLetters.EnsureTopic(ctx, 1); err != nil {
			return err
		}
	}
	for _, output := range w.config.Pipeline.OutputTopics {
		if err := output.EnsureTopic(ctx, kafka.DefaultPartitions); err != nil {
			return err
		}
	}
	if err := w.refuseCompactedSharing(ctx); err != nil {
		return err
	}
	if w.config.NoMigrate {
		return w.db.CheckMigrated(ctx)
	}
	_, err := w.db.Migrate(ctx)
	return err
}

// Work returns what the workflows of versions run on, with the worker's settings.
func (w *Worker) Work() versions.Work {
	return versions.Work{DB: w.db, Pipeline: w.config.Pipeline, Infer: w.config.Infer, Log: w.log}
}

// AwaitWork waits for the servers and the topics, and returns what a replay, a promotion or a rollback runs on.
func (w *Worker) AwaitWork(ctx context.Context, active store.Version) (versions.Work, error) {
	if err := w.awaitServers(ctx, w.reachServers); err != nil {
		return versions.Work{}, err
	}
	return w.Work(), w.awaitTopics(ctx, active, true)
}

// Retry reads the active version's dead letters again with the worker's mappings, and finishes the upkeep
// if it mends any. Other workers can keep running.
func (w *Worker) Retry(ctx context.Context, letters ops.Letters) (ops.Retried, error) {
	version, err := w.db.ActiveVersion(ctx)
	if err != nil {
		return ops.Retried{}, err
	}
	pins, err := versions.ReadPins(ctx, w.db, version.ID)
	if err != nil {
		return ops.Retried{}, err
	}
	scoring := w.config.Infer
	if pins.Number > 0 {
		scoring.AnyLanguage = pins.AnyLanguage
	}
	model, err := versions.Load(ctx, w.db, version, scoring)
	if err != nil {
		return ops.Retried{}, err
	}
	scorer := model.Scorer
	defer scorer.Close()
	config := w.config.Pipeline
	config.Version = version
	letters.Version, letters.Topics = version.ID, w.topicNames()
	retried, err := letters.Retry(ctx, w.db, pipeline.New(config, w.db, scorer, w.log))
	if err == nil && retried.Mended > 0 {
		err = w.upkeep.Finish(ctx, version)
	}
	return retried, err
}
