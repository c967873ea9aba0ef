package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"opine/internal/local"
	"opine/internal/manual"
)

// declareLocal adds the flags that local shares with demo.
func declareLocal(flags *pflag.FlagSet, config *local.Config) {
	config.Broker = local.Auto
	flags.StringVar(&config.Dir, "dir", "", "`DIR` for the local servers' data (default: ~/.local/share/opine/local)")
	flags.Var(&config.Broker, "local-kafka",
		"which broker to run; embedded needs no Java, and auto takes the one that made --dir, or else Apache "+
			"Kafka if it is installed")
}

func (a *app) local() *cobra.Command {
	var config local.Config
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "local",
		Short: "Run Kafka and ClickHouse on this machine",
		Long: "Runs both servers until you press Ctrl-C. Only this machine can reach them. Other opine commands\n" +
			"use them, unless you give those --brokers and --clickhouse.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			servers, err := a.startServers(cmd.Context(), config)
			if err != nil {
				return err
			}
			defer servers.Close()
			if !asJSON {
				printAddresses(servers.Addresses)
			} else if err := newJSON(os.Stdout).Encode(servers.Addresses); err != nil {
				return err
			}
			return servers.Wait(cmd.Context())
		},
	}
	declareLocal(cmd.Flags(), &config)
	cmd.Flags().BoolVar(&config.FreePorts, "free-ports", false,
		"pick unused ports in place of 9092, 9093, 9000 and 8123")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the addresses as one line of JSON when ready")
	return cmd
}

// startServers starts servers for a user's data, which other commands then find.
func (a *app) startServers(ctx context.Context, config local.Config) (_ *local.Servers, err error) {
	if config.Dir == "" {
		if config.Dir, err = local.DefaultDir(); err != nil {
			return nil, fmt.Errorf("find the data folder: %w\nTry: name one with --dir", err)
		}
	}
	a.log.Info("starting Kafka and ClickHouse", zap.String("dir", config.Dir))
	servers, err := a.startPrivately(ctx, config)
	if err != nil {
		return nil, manual.See(manual.LocalServers, err)
	}
	if err := servers.Announce(); err != nil {
		a.log.Warn("other commands will need --brokers and --clickhouse to find these servers", zap.Error(err))
	}
	return servers, nil
}

// startPrivately starts servers that no other command finds.
func (a *app) startPrivately(ctx context.Context, config local.Config) (*local.Servers, error) {
	servers, err := local.Start(ctx, config)
	if err == nil && servers.WhyEmbedded != "" {
		fmt.Fprintf(a.stderr, "Using an embedded Kafka-protocol broker in place of Apache Kafka, because %s.\n",
			servers.WhyEmbedded)
	}
	return servers, err
}

func printAddresses(addresses local.Addresses) {
	fmt.Printf("These run until Ctrl-C:\nKafka            %s\nClickHouse       %s\nClickHouse HTTP  %s\n",
		addresses.Brokers, addresses.ClickHouse, addresses.ClickHouseHTTP)
}
