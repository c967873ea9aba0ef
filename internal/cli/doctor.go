package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"opine/internal/ops"
)

func (a *app) doctor() *cobra.Command {
	o := defaultRunOptions()
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check all that a worker needs, and say how to mend what fails",
		Long:  "Takes the settings of opine run, and changes nothing. It exits with 1 if a check fails, and with 0 after mere warnings.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.planRun(&o, cmd.Flags()); err != nil {
				return err
			}
			failures := 0
			d := ops.Doctor{AcceptTopicIDs: o.AcceptTopicIDs, GroupPrefix: o.GroupPrefix, Registry: o.registry, Infer: a.inferConfig(0)}
			d.Report = func(f ops.Finding) {
				if f.Detail = hidePasswords(f.Detail); f.Outcome == ops.Failed {
					failures++
				}
				if asJSON {
					_ = newJSON(os.Stdout).Encode(f) // The exit code still tells.
					return
				}
				if fmt.Printf("%-8s %s: %s\n", f.Outcome, f.Check, printable(f.Detail, 600)); f.Fix != "" {
					fmt.Printf("%-8s Try: %s\n", "", f.Fix)
				}
			}
			check := func(name, detail string, err error) {
				d.Check(cmd.Context(), name, "opine config shows the settings in force", func(context.Context) (string, error) { return detail, err })
			}
			check("settings", "each is known and has a valid value", nil)

			var err error
			if d.DB, err = a.openDB(); err != nil {
				check("ClickHouse", "", err)
			} else {
				defer d.DB.Close()
			}
			clients, err := a.openTopics(&o)
			if err != nil {
				check("brokers", "", err)
			}
			defer clients.close()
			for _, topic := range o.Topics {
				d.Read = append(d.Read, topic.Client)
			}
			for _, name := range slices.Sorted(maps.Keys(clients)) {
				if name == o.deadLetterTopic || slices.ContainsFunc(o.topics, func(p topicPlan) bool { return p.output == name }) {
					d.Written = append(d.Written, clients[name])
				}
			}
			if d.Chosen, err = a.chosenBundle(); err != nil {
				check("--model", "", err)
			}
			if d.Run(cmd.Context()); failures > 0 {
				return fmt.Errorf("%s failed", counted(failures, "check"))
			}
			return nil
		},
	}
	o.declareAll(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one object per check")
	return cmd
}
