package cli

import (
	"context"

	"github.com/spf13/cobra"

	"opine/internal/settings"
	"opine/internal/store"
	"opine/internal/worker"
)

func (a *app) run() *cobra.Command {
	o := settings.DefaultWorker()
	var dryRun, asJSON bool
	var records int
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Score the reviews in Kafka, and store the results in ClickHouse",
		Long: "Starts a worker, which scores reviews as they arrive. To go faster, start more workers on any\n" +
			"machine, up to one for each partition of the topic.\n\n" +
			"If your records are not opine's own messages, say with --map where each field is, and check that\n" +
			"with --dry-run. Under topics in the --config file, each topic can have its own mapping.\n\n" +
			"On Ctrl-C or SIGTERM it stores what it has fetched, and exits. A second signal ends it at once.",
		Example: "  opine run --until-idle\n  opine run --brokers kafka:9092 --clickhouse " +
			"clickhouse://user:password@host:9000/opine\n" +
			"  opine run --topic events --map id=review.id,text=review.body --only-if type=review --dry-run",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if records < 1 {
				return misusef("--records must be at least 1")
			}
			if a.Typed("records") && !dryRun {
				return misusef("--records needs --dry-run: without it, run reads and stores every record")
			}
			if err := a.PlanWorker(o, cmd.Flags()); err != nil {
				return err
			}
			if dryRun {
				return a.dryRun(cmd.Context(), o, records, asJSON)
			}
			return a.runWorker(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	o.DeclareAll(flags)
	flags.BoolVar(&dryRun, "dry-run", false, "show how the first records would be read, and write nothing")
	flags.IntVar(&records, "records", 10, "how many records of each topic --dry-run shows")
	flags.BoolVar(&asJSON, "json", false, "with --dry-run, print one object per record")
	return cmd
}

// runWorker runs a worker whose topics are planned, and shows its progress.
func (a *app) runWorker(ctx context.Context, o *settings.Worker) (err error) {
	if o.Bundle, err = a.ChosenBundle(); err != nil {
		return err
	}
	db, err := a.OpenDB()
	if err != nil {
		return err
	}
	defer db.Close()
	w, err := a.newWorker(o, db)
	if err != nil {
		return err
	}
	defer w.Close()
	defer a.stderr.endProgress()
	return w.Run(ctx)
}

// newWorker returns a worker that shows its progress. The caller must close it.
func (a *app) newWorker(o *settings.Worker, db *store.DB) (*worker.Worker, error) {
	config, err := a.WorkerConfig(o, a.log)
	if err != nil {
		return nil, err
	}
	config.Pipeline.Progress = a.showProgress("Scoring")
	return worker.New(config, db, a.log), nil
}
