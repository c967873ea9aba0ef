package cli

import (
	"os"

	"github.com/spf13/cobra"

	"opine/internal/settings"
)

func (a *app) showConfig() *cobra.Command {
	o := settings.DefaultWorker()
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Check and print the settings in force, with secrets hidden",
		Long: "Takes the same settings as opine run, and prints them in the form of a --config file. A comment\n" +
			"says where each came from. It connects to no server.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.PlanWorker(o, cmd.Flags()); err != nil {
				return err
			}
			return a.WriteYAML(os.Stdout, o, cmd.Flags())
		},
	}
	o.DeclareAll(cmd.Flags())
	return cmd
}
