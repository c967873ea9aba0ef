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
		Short: "Score topics into ClickHouse",
		Long: "Runs the pipeline. Start more of it, anywhere, to share the partitions.\n" +
			"--map reads records of any shape, and --dry-run shows the result first. " +
			"The config file's topics section gives each topic its own mapping.\n" +
			"SIGINT or SIGTERM stores and commits what was fetched, and a second one exits at once.",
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
