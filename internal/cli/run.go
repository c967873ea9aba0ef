package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/internal/store"
	"opine/internal/versions"
)

// runOptions are the settings of the pipeline.
type runOptions struct {
	pipeline.Config
	// topics is empty for --topic alone, in opine's own messages.
	topics          []topicPlan
	registry        *wire.Registry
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
	var registryURL string
	var dryRun, asJSON bool
	var records int
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Score topics into ClickHouse",
		Long: "Runs the pipeline. Start more of it, anywhere, to share the partitions.\n" +
			"--map reads records of any shape, and --dry-run shows the result first. The config file's topics section gives each topic its own mapping.\n" +
			"SIGINT or SIGTERM stores and commits what was fetched, and a second one exits at once.",
		Example: "  opine run --until-idle\n  opine run --brokers kafka:9092 --clickhouse clickhouse://user:password@host:9000/opine\n" +
			"  opine run --topic events --map id=review.id,text=review.body --only-if type=review --dry-run",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if min(o.maxWait, o.FlushInterval, o.DrainTimeout, o.startTimeout) <= 0 {
				return misusef("--max-wait, --flush-interval, --drain-timeout and --start-timeout must be above 0")
			}
			if records < 1 {
				return misusef("--records must be at least 1")
			}
			if err := a.planRun(&o, cmd.Flags(), registryURL); err != nil {
				return misuse{err}
			}
			if dryRun {
				return a.dryRun(cmd.Context(), o, records, asJSON)
			}
			err := a.runPipeline(cmd.Context(), o)
			if errors.Is(err, errStoppedEarly) && !o.UntilIdle {
				return nil
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.UntilIdle, "until-idle", false, "exit once the topics are drained and the roll-ups are refreshed")
	flags.BoolVar(&o.noMigrate, "no-migrate", false, "leave the database's schema as it is, and fail if it is behind")
	flags.AddFlagSet(topicFlags(&topicSettings{}))
	flags.StringVar(&registryURL, "schema-registry", "", "`URL` of a schema registry, with user:password@ if it needs them")
	flags.BoolVar(&dryRun, "dry-run", false, "show how the first records would be read, and write nothing")
	flags.IntVar(&records, "records", 10, "how many records of each topic --dry-run shows")
	flags.BoolVar(&asJSON, "json", false, "with --dry-run, print one object per record")
	flags.StringVar(&o.deadLetterTopic, "dead-letter-topic", "", "topic that also gets each dead letter")
	flags.StringVar(&o.GroupPrefix, "group-prefix", o.GroupPrefix, "start of the consumer group's name")
	flags.DurationVar(&o.maxWait, "max-wait", o.maxWait, "how long a sentence waits for others of its length")
	flags.DurationVar(&o.FlushInterval, "flush-interval", o.FlushInterval, "how long rows wait for others before an insert")
	flags.DurationVar(&o.DrainTimeout, "drain-timeout", o.DrainTimeout, "how long a stop waits for fetched records to be stored")
	flags.DurationVar(&o.startTimeout, "start-timeout", o.startTimeout, "how long to wait for the servers at the start")
	return cmd
}

func (a *app) planRun(o *runOptions, flags *pflag.FlagSet, registryURL string) (err error) {
	if registryURL != "" {
		if o.registry, err = wire.NewRegistry(registryURL); err != nil {
			return err
		}
	}
	if o.deadLetterTopic != "" {
		if err := checkTopic("--dead-letter-topic", o.deadLetterTopic); err != nil {
			return err
		}
	}
	if o.topics, err = a.planTopics(flags, o.registry); err != nil {
		return err
	}
	return checkLoops(o.topics, o.deadLetterTopic)
}

// openTopics gives the pipeline its clients, and returns them all by topic, also with an error.
func (a *app) openTopics(o *runOptions) (map[string]*kafka.Client, error) {
	if len(o.topics) == 0 {
		o.topics = []topicPlan{{name: a.topic, mapping: &source.Mapping{}}}
	}
	clients := map[string]*kafka.Client{}
	names := []string{o.deadLetterTopic}
	for _, plan := range o.topics {
		names = append(names, plan.name, plan.backfillOf, plan.output)
	}
	for _, name := range names {
		if name != "" && clients[name] == nil {
			client, err := a.openKafka(name)
			if err != nil {
				return clients, err
			}
			clients[name] = client
		}
	}
	o.DeadLetterTopic, o.OutputTopics = clients[o.deadLetterTopic], map[string]*kafka.Client{}
	feeds := map[string]string{} // A topic whose ids each output topic has.
	for _, plan := range o.topics {
		o.Topics = append(o.Topics, pipeline.Topic{Client: clients[plan.name], Mapping: plan.mapping, BackfillOf: plan.backfillOf})
		if plan.output == "" {
			continue
		}
		if other, fed := feeds[plan.output]; fed && other != plan.idsOf() {
			a.log.Warn("two topics share an output topic, so an id that both have is one key there", zap.Strings("topics", []string{other, plan.idsOf()}))
		}
		o.OutputTopics[plan.idsOf()], feeds[plan.output] = clients[plan.output], plan.idsOf()
	}
	return clients, nil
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
	clients, err := a.openTopics(&o)
	for _, client := range clients {
		defer client.Close()
	}
	if err != nil {
		return err
	}

	early := func(err error) error {
		if ctx.Err() != nil {
			return errStoppedEarly
		}
		return err
	}
	if err := a.prepareServers(ctx, o, db); err != nil {
		return early(err)
	}
	version, scorer, err := versions.Active(ctx, db, chosen, a.inferConfig(o.maxWait))
	if err != nil {
		return early(err)
	}
	defer scorer.Close()
	var names []string
	for _, plan := range o.topics {
		// A backfill's live topic need not be read here, but a typo in its name would keep their ids apart.
		for _, name := range slices.Compact([]string{plan.name, plan.idsOf()}) {
			if err := a.awaitTopic(ctx, clients[name], o.UntilIdle); err != nil {
				return early(err)
			}
		}
		names = append(names, plan.name)
	}

	a.log.Info("started", zap.Strings("topics", names), zap.String("database", db.Name()),
		zap.String("version", version.ID), zap.String("device", string(scorer.Device())))
	o.Version = version
	o.Progress = func(done, total int64) { a.stderr.progress("Scoring", done, total) }
	defer a.stderr.endProgress()
	return pipeline.New(o.Config, db, scorer, a.log).Run(ctx)
}

// prepareServers waits for servers that are not up yet, and stops at once if one refuses.
func (a *app) prepareServers(ctx context.Context, o runOptions, db *store.DB) error {
	starting, cancel := context.WithTimeout(ctx, o.startTimeout)
	defer cancel()
	var cause error
	err := flow.Retry(starting, a.log, "waiting for the servers", func() error {
		err := db.Reach(starting)
		if store.Refused(err) {
			return flow.Permanent(err)
		} else if err == nil {
			if _, err = o.Topics[0].Client.Leaders(starting); errors.Is(err, kafka.ErrNoTopic) {
				err = nil
			}
		}
		if err == nil && o.registry != nil {
			if err = o.registry.Reach(starting); errors.Is(err, wire.ErrRefused) {
				return flow.Permanent(err)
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
	for _, output := range o.OutputTopics {
		if err := output.EnsureTopic(ctx, defaultPartitions); err != nil {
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
