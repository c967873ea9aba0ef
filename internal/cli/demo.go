package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"opine/internal/local"
	"opine/internal/record"
)

// sample was written by a language model. Its products and customers do not exist.
//
//go:embed sample.jsonl
var sample []byte

func (a *app) demo() *cobra.Command {
	var dir string
	var noServe bool
	var files *fileFlags
	cmd := &cobra.Command{
		Use:   "demo [FILE...]",
		Short: "Try opine on a made-up sample, or on your reviews",
		Long: "Starts local servers, publishes the files or the built-in sample, scores them and prints the top aspects.\n" +
			"Your reviews are kept between runs, where opine local keeps them. The sample gets servers of its own, and is not kept.\n\n" + filesHelp,
		Example: "  opine demo\n  opine demo reviews.csv --no-serve",
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx := cmd.Context()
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
			defer rows.close()

			var servers *local.Servers
			addresses, notRunning := local.Discover()
			switch {
			case len(paths) == 0:
				if dir, err = os.MkdirTemp("", "opine-sample-"); err != nil {
					return err
				}
				defer os.RemoveAll(dir)
				fmt.Fprintln(a.stderr, "Starting Kafka and ClickHouse...")
				servers, err = local.Start(ctx, local.Config{Dir: dir, FreePorts: true})
			case notRunning != nil || dir != "":
				fmt.Fprintln(a.stderr, "Starting Kafka and ClickHouse...")
				servers, err = a.startServers(ctx, local.Config{Dir: dir, FreePorts: true})
			}
			if err != nil {
				return err
			}
			if servers != nil {
				defer servers.Close()
				addresses = servers.Addresses
			}
			// Whatever the settings say, a demo never touches a real cluster.
			a.brokers, a.clickHouse, a.security = addresses.Brokers, addresses.ClickHouse, security{}

			if err := a.demonstrate(ctx, rows); err != nil {
				return err
			}
			if len(paths) == 0 {
				fmt.Println("These reviews are made up: a language model wrote them. Try your own: opine demo FILE")
			}
			if noServe || servers == nil {
				return rows.finish()
			}
			fmt.Println()
			printAddresses(addresses)
			return errors.Join(rows.finish(), servers.Wait(ctx))
		},
	}
	files = declareFileFlags(cmd)
	cmd.Flags().StringVar(&dir, "dir", "", dirUsage)
	cmd.Flags().BoolVar(&noServe, "no-serve", false, "exit after the report, in place of keeping the servers up")
	return cmd
}

func (a *app) demonstrate(ctx context.Context, rows *reading) error {
	if err := a.send(ctx, rows, defaultPartitions); err != nil {
		return err
	}
	if rows.accepted == 0 {
		return errors.Join(errors.New("there is no review to score"), rows.finish())
	}
	fmt.Fprintf(a.stderr, "Published %s to topic %s. Scoring...\n", counted(rows.accepted, "review"), a.topic)
	options := defaultRunOptions()
	options.UntilIdle, options.PauseAfter = true, 0
	if err := a.runPipeline(ctx, options); err != nil {
		return err
	}
	summary, err := a.summarise(ctx, record.Filter{Top: defaultTop}, false)
	if err != nil {
		return err
	}
	fmt.Println()
	return writeReport(os.Stdout, summary, defaultTop)
}
