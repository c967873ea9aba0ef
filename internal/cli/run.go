package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/ops"
	"opine/internal/pipeline"
	"opine/internal/store"
	"opine/internal/versions"
)

func (a *app) run() *cobra.Command {
	o := defaultRunOptions()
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
			if records < 1 {
				return misusef("--records must be at least 1")
			} else if a.origins["records"] == "--records" && !dryRun {
				return misusef("--records needs --dry-run: without it, run reads and stores every record")
			}
			if err := a.planRun(&o, cmd.Flags()); err != nil {
				return err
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
	o.declareAll(flags)
	flags.BoolVar(&dryRun, "dry-run", false, "show how the first records would be read, and write nothing")
	flags.IntVar(&records, "records", 10, "how many records of each topic --dry-run shows")
	flags.BoolVar(&asJSON, "json", false, "with --dry-run, print one object per record")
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
	clients, err := a.openTopics(&o)
	if err != nil {
		return err
	}
	defer clients.close()
	if o.listen != "" {
		o.Monitor = pipeline.NewMonitor()
		endpoints, err := ops.Serve(o.listen, o.Monitor, o.profiling)
		if err != nil {
			return err
		}
		defer endpoints.Close()
		a.log.Info("serving metrics", zap.String("address", endpoints.Address))
		ctx = o.Monitor.CountRetries(ctx)
	}

	early := func(err error) error {
		if ctx.Err() != nil {
			return errStoppedEarly
		}
		return err
	}
	var scorer *infer.Scorer
	if err := a.awaitServers(ctx, o.startTimeout, func(starting context.Context) (err error) {
		if err := reach(starting, o, db); err != nil {
			return err
		}
		if err = prepare(ctx, o, db); err == nil {
			o.Version, scorer, err = versions.Active(ctx, db, chosen, a.inferConfig(o.maxWait))
		}
		return versions.UnlessOutage(err)
	}); err != nil {
		return early(err)
	}
	if err := a.awaitTopics(ctx, o, clients, o.Version, o.UntilIdle); err != nil {
		return errors.Join(early(err), scorer.Close())
	}

	var names []string
	for _, plan := range o.topics {
		names = append(names, plan.name)
	}
	a.log.Info("started", zap.Strings("topics", names), zap.String("database", db.Name()),
		zap.String("version", o.Version.ID), zap.String("device", string(scorer.Device())))
	defer a.stderr.endProgress()
	return a.work(db, o, "Scoring").Follow(ctx, o.Version, scorer)
}

// prepare makes the topics that are written to, and the tables.
func prepare(ctx context.Context, o runOptions, db *store.DB) error {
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
	_, err := db.Migrate(ctx)
	return err
}
