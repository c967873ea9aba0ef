package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/store"
	"opine/internal/versions"
)

// runOptions are the settings of the pipeline.
type runOptions struct {
	pipeline.Config
	noMigrate       bool
	deadLetterTopic string
	maxWait         time.Duration
	startTimeout    time.Duration
}

func defaultRunOptions() runOptions {
	return runOptions{
		Config:       pipeline.Config{GroupPrefix: "opine", FlushInterval: time.Second, DrainTimeout: time.Minute},
		maxWait:      200 * time.Millisecond,
		startTimeout: time.Minute,
	}
}

func (a *app) run() *cobra.Command {
	o := defaultRunOptions()
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Score the topic into ClickHouse",
		Long: "Runs the pipeline. Start more of it, anywhere, to share the topic's partitions.\n" +
			"SIGINT or SIGTERM stores and commits what was fetched, and a second one exits at once.",
		Example: "  opine run --until-idle\n  opine run --brokers kafka:9092 --clickhouse clickhouse://user:password@host:9000/opine",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if min(o.maxWait, o.FlushInterval, o.DrainTimeout, o.startTimeout) <= 0 {
				return misusef("--max-wait, --flush-interval, --drain-timeout and --start-timeout must be above 0")
			}
			if o.deadLetterTopic == a.topic {
				return misusef("--dead-letter-topic must differ from --topic")
			}
			err := a.runPipeline(cmd.Context(), o)
			if errors.Is(err, errStoppedEarly) && !o.UntilIdle {
				return nil
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.UntilIdle, "until-idle", false, "exit once the topic is drained and the roll-ups are refreshed")
	flags.BoolVar(&o.noMigrate, "no-migrate", false, "leave the database's schema as it is, and fail if it is behind")
	flags.BoolVar(&o.Mapping.IDFromKey, "id-from-key", false, "take a record's key, not its position, as the id of a message without one")
	flags.StringVar(&o.deadLetterTopic, "dead-letter-topic", "", "topic that also gets each dead letter")
	flags.StringVar(&o.GroupPrefix, "group-prefix", o.GroupPrefix, "start of the consumer group's name")
	flags.DurationVar(&o.maxWait, "max-wait", o.maxWait, "how long a sentence waits for others of its length")
	flags.DurationVar(&o.FlushInterval, "flush-interval", o.FlushInterval, "how long rows wait for others before an insert")
	flags.DurationVar(&o.DrainTimeout, "drain-timeout", o.DrainTimeout, "how long a stop waits for fetched records to be stored")
	flags.DurationVar(&o.startTimeout, "start-timeout", o.startTimeout, "how long to wait for the servers at the start")
	return cmd
}

var errStoppedEarly = errors.New("stopped before any record was read")

func (a *app) runPipeline(ctx context.Context, o runOptions) error {
	chosen, err := a.chosenBundle()
	if err != nil {
		return err
	}
	db, err := a.openDB()
	if err != nil {
		return err
	}
	defer db.Close()
	client, err := a.openKafka(a.topic)
	if err != nil {
		return err
	}
	defer client.Close()
	if o.deadLetterTopic != "" {
		if err := checkTopic("--dead-letter-topic", o.deadLetterTopic); err != nil {
			return err
		}
		o.DeadLetterTopic = kafka.New(a.brokerList(), o.deadLetterTopic)
		defer o.DeadLetterTopic.Close()
	}

	early := func(err error) error {
		if ctx.Err() != nil {
			return errStoppedEarly
		}
		return err
	}
	if err := a.prepareServers(ctx, o, db, client); err != nil {
		return early(err)
	}
	version, scorer, err := versions.Active(ctx, db, chosen, a.inferConfig(o.maxWait))
	if err != nil {
		return early(err)
	}
	defer scorer.Close()
	if err := a.awaitTopic(ctx, client, o.UntilIdle); err != nil {
		return early(err)
	}

	a.log.Info("started", zap.String("topic", a.topic), zap.String("database", db.Name()),
		zap.String("version", version.ID), zap.String("device", string(scorer.Device())))
	o.Version = version
	o.Progress = func(done, total int64) { a.stderr.progress("Scoring", done, total) }
	defer a.stderr.endProgress()
	return pipeline.New(o.Config, client, db, scorer, a.log).Run(ctx)
}

// prepareServers waits for servers that are not up yet, and stops at once if one refuses.
func (a *app) prepareServers(ctx context.Context, o runOptions, db *store.DB, client *kafka.Client) error {
	starting, cancel := context.WithTimeout(ctx, o.startTimeout)
	defer cancel()
	var cause error
	err := flow.Retry(starting, a.log, "waiting for the servers", func() error {
		err := db.Reach(starting)
		if store.Refused(err) {
			return flow.Permanent(err)
		} else if err == nil {
			if _, err = client.Leaders(starting); errors.Is(err, kafka.ErrNoTopic) {
				return nil
			}
		}
		if cause == nil || starting.Err() == nil {
			cause = err
		}
		return err
	})
	if err != nil && starting.Err() != nil {
		return fmt.Errorf("gave up after %s: %w", o.startTimeout, cmp.Or(cause, err))
	} else if err != nil {
		return err
	}
	if o.DeadLetterTopic != nil {
		if err := o.DeadLetterTopic.EnsureTopic(ctx, 1); err != nil {
			return err
		}
	}
	if o.noMigrate {
		return db.CheckMigrated(ctx)
	}
	_, err = db.Migrate(ctx)
	return err
}

// awaitTopic never creates the topic, because a worker needs only to read, and the name may be a typo.
func (a *app) awaitTopic(ctx context.Context, client *kafka.Client, mustExist bool) error {
	return flow.Retry(ctx, a.log, "waiting for the topic", func() error {
		_, err := client.Leaders(ctx)
		if mustExist && errors.Is(err, kafka.ErrNoTopic) {
			return flow.Permanent(fmt.Errorf("%w\nTry: opine publish FILE, or name another with --topic", err))
		}
		return err
	})
}
