package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"opine/internal/importing"
	"opine/internal/insight"
	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/scratch"
	"opine/internal/versions"
)

// demoTop is how many problems and aspects a demo prints.
const demoTop = 5

// The sample was written by a language model. Its products and customers do not exist.
var (
	//go:embed sample.jsonl
	sample []byte
	// sampleProblems has the same few complaints and requests in many wordings, and one that begins late.
	//
	//go:embed sample_problems.jsonl
	sampleProblems []byte
)

func (a *app) demo() *cobra.Command {
	config := local.Config{FreePorts: true}
	var noServe bool
	var files *fileFlags
	var page dashboardFlags
	cmd := &cobra.Command{
		Use:   "demo [FILE...]",
		Short: "Try opine on a made-up sample, or on your reviews",
		Long: "Starts local servers, scores the reviews in the files, and prints what to fix first. It then\n" +
			"serves the dashboard, where you can import more. Your reviews are kept for the next run, in\n" +
			"--dir.\n\n" +
			"Without a file it shows a made-up sample, which is not kept and never mixed with your reviews.\n\n" +
			filesHelp,
		Example: "  opine demo\n  opine demo reviews.csv --no-serve",
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx := cmd.Context()
			if err := page.check(&a.Settings); err != nil {
				return err
			}
			if !cmd.Flags().Changed("log-level") {
				a.log = a.log.WithOptions(zap.IncreaseLevel(zap.WarnLevel))
			}
			rows, err := a.openFiles(cmd, files, paths, false)
			if err == nil && len(paths) == 0 {
				rows, err = a.openMessages(ctx, "the sample", slices.Concat(sample, sampleProblems))
			}
			if err != nil {
				return err
			}
			defer rows.Close()
			if err := rows.CheckIDs(); err != nil {
				return err
			}

			var servers *local.Servers
			var own *local.Config
			if len(paths) > 0 {
				servers, err = a.useOwnServers(ctx, config)
			} else {
				var folder *scratch.Folder
				if folder, err = scratch.NewFolder(); err != nil {
					return err
				}
				defer folder.Remove()
				own = new(config)
				config.Dir = folder.Path
				fmt.Fprintln(a.stderr, "Starting Kafka and ClickHouse...")
				if servers, err = a.startPrivately(ctx, config); err == nil {
					a.UseLocal(servers.Addresses)
				}
			}
			if err != nil {
				return err
			}
			if servers != nil {
				defer servers.Close()
			}

			hadReviews := a.hasReviews(ctx)
			if err := a.demonstrate(ctx, rows); err != nil {
				return err
			}
			switch {
			case own != nil && noServe:
				fmt.Println("These reviews are made up: a language model wrote them. Try your own: opine demo FILE")
			case own != nil:
				fmt.Println("These reviews are made up: a language model wrote them. " +
					"Try your own on the dashboard's Imports page, or with opine demo FILE")
			case hadReviews:
				fmt.Println(
					"This report includes earlier imports. The dashboard's Imports page lists them, and can undo one.",
				)
			}
			if noServe {
				return rows.Finish()
			}
			return errors.Join(rows.Finish(), a.serveDemo(ctx, page, servers, own))
		},
	}
	files = declareFileFlags(cmd)
	declareLocal(cmd.Flags(), &config)
	cmd.Flags().BoolVar(&noServe, "no-serve", false, "exit after the report, in place of serving the dashboard")
	page.declare(cmd.Flags())
	return cmd
}

// hasReviews reports whether the database holds any, or has an import that is yet to be scored.
// One that cannot be read is taken for new, and the worker then says what is wrong with it.
func (a *app) hasReviews(ctx context.Context) bool {
	db, err := a.OpenDB()
	if err != nil {
		return false
	}
	defer db.Close()
	version, _ := db.ActiveVersion(ctx)
	stored, _ := db.Ledger(version.ID).HasReviews(ctx)
	imports, _ := importing.List(ctx, db)
	return stored || slices.ContainsFunc(imports, func(one importing.ListedImport) bool { return !one.Undone })
}

func (a *app) demonstrate(ctx context.Context, rows *importing.Files) error {
	if err := a.send(ctx, rows, kafka.DefaultPartitions); err != nil {
		return err
	}
	if rows.Accepted() == 0 {
		return errors.Join(errors.New("there is no review to score"), rows.Finish())
	}
	fmt.Fprintf(a.stderr, "Imported %s. Scoring, and then grouping the complaints...\n", rows.Published())
	options, err := a.demoWorker()
	if err != nil {
		return err
	}
	options.Pipeline.UntilIdle = true
	if err := a.runWorker(ctx, options); err != nil {
		return err
	}
	db, active, err := a.OpenActive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, makeReport := range []reportMaker{reportProblems, reportAspects} {
		report, err := makeReport(ctx, db, insight.Scope{Top: demoTop})
		if err != nil {
			return err
		}
		fmt.Println()
		if err := report.write(os.Stdout, demoTop); err != nil {
			return err
		}
	}
	newer, err := versions.NewerBuiltin(ctx, db, active)
	// The multilingual model is as new, so one replay is enough.
	unread := adviseOnUnread(ctx, os.Stdout, db)
	if !unread {
		writeNewerModel(os.Stdout, newer)
	}
	if unread || newer != "" {
		fmt.Println("Run that in another terminal, while this demo serves or opine local runs.")
	}
	return err
}
