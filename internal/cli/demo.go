package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"opine/internal/importing"
	"opine/internal/insight"
	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/scratch"
	"opine/internal/settings"
	"opine/internal/versions"
	"opine/internal/worker"
)

// sample was written by a language model. Its products and customers do not exist.
//
//go:embed sample.jsonl
var sample []byte

func (a *app) demo() *cobra.Command {
	config := local.Config{FreePorts: true}
	var noServe bool
	var files *fileFlags
	var page dashboardFlags
	cmd := &cobra.Command{
		Use:   "demo [FILE...]",
		Short: "Try opine on a made-up sample, or on your reviews",
		Long: "Starts local servers, publishes the files or the built-in sample, scores them, " +
			"prints the top aspects and serves the dashboard.\n" +
			"Your reviews are kept between runs, where opine local keeps them. " +
			"The sample gets servers of its own, and is not kept.\n\n" + filesHelp,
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
				rows, err = a.openMessages(ctx, "the sample", sample)
			}
			if err != nil {
				return err
			}
			defer rows.Close()
			if err := rows.CheckIDs(); err != nil {
				return err
			}

			var servers *local.Servers
			addresses, notRunning := local.Discover()
			switch {
			case len(paths) == 0:
				var folder *scratch.Folder
				if folder, err = scratch.NewFolder(); err != nil {
					return err
				}
				defer folder.Remove()
				config.Dir = folder.Path
				fmt.Fprintln(a.stderr, "Starting Kafka and ClickHouse...")
				servers, err = a.startPrivately(ctx, config)
			case notRunning != nil || config.Dir != "":
				fmt.Fprintln(a.stderr, "Starting Kafka and ClickHouse...")
				servers, err = a.startServers(ctx, config)
			}
			if err != nil {
				return err
			}
			if servers != nil {
				defer servers.Close()
				addresses = servers.Addresses
			}
			// Whatever the settings say, a demo never touches a real cluster.
			a.UseLocal(addresses)

			if err := a.demonstrate(ctx, rows); err != nil {
				return err
			}
			if len(paths) == 0 {
				fmt.Println("These reviews are made up: a language model wrote them. Try your own: opine demo FILE")
			}
			if noServe {
				return rows.Finish()
			}
			return errors.Join(rows.Finish(), a.serveDemo(ctx, page, servers))
		},
	}
	files = declareFileFlags(cmd)
	declareLocal(cmd.Flags(), &config)
	cmd.Flags().BoolVar(&noServe, "no-serve", false, "exit after the report, in place of serving the dashboard")
	page.declare(cmd.Flags())
	return cmd
}

// serveDemo serves the dashboard until it or one of the servers ends. They are nil where opine local runs them.
func (a *app) serveDemo(ctx context.Context, page dashboardFlags, servers *local.Servers) error {
	group, ctx := errgroup.WithContext(ctx)
	fmt.Println()
	if servers != nil {
		printAddresses(servers.Addresses)
		group.Go(func() error { return servers.Wait(ctx) })
	}
	addresses := []string{dashboardPort, "0"}
	if page.listen != "" {
		addresses = []string{page.listen}
	}
	group.Go(func() error { return a.serveDashboard(ctx, page, addresses...) })
	return group.Wait()
}

func (a *app) demonstrate(ctx context.Context, rows *importing.Files) error {
	if err := a.send(ctx, rows, kafka.DefaultPartitions); err != nil {
		return err
	}
	if rows.Accepted() == 0 {
		return errors.Join(errors.New("there is no review to score"), rows.Finish())
	}
	fmt.Fprintf(a.stderr, "Published %s to topic %s. Scoring...\n", rows.Published(), a.Topic)
	topic, err := settings.PlainTopic(a.Topic)
	if err != nil {
		return err
	}
	options := settings.DefaultWorker()
	options.Topics = []worker.Topic{topic}
	options.Pipeline.UntilIdle, options.Pipeline.PauseAfter = true, 0
	if err := a.runWorker(ctx, options); err != nil {
		return err
	}
	db, active, err := a.OpenActive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	report, err := reportAspects(ctx, db, insight.Scope{Top: defaultTop})
	if err != nil {
		return err
	}
	fmt.Println()
	if err := report.write(os.Stdout, defaultTop); err != nil {
		return err
	}
	newer, err := versions.NewerBuiltin(ctx, db, active)
	writeNewerModel(os.Stdout, newer)
	if newer != "" {
		fmt.Println("Run that in another terminal, while this demo serves or opine local runs.")
	}
	return err
}
