package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/ops"
	"opine/internal/settings"
)

func (a *app) doctor() *cobra.Command {
	o := settings.DefaultWorker()
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check all that a worker needs, and say how to mend what fails",
		Long: "Checks the servers, the logins, the topics and the model. Give it the same settings as opine\n" +
			"run. It changes nothing. It exits with 1 if a check fails, and with 0 if there are only\n" +
			"warnings.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.PlanWorker(o, cmd.Flags()); err != nil {
				return err
			}
			failures := 0
			d := ops.Doctor{
				AcceptTopicIDs: o.Pipeline.AcceptTopicIDs,
				GroupPrefix:    o.Pipeline.GroupPrefix,
				Registry:       o.Registry,
				Infer:          a.InferConfig(a.log),
			}
			d.Report = func(f ops.CheckResult) {
				f.Detail = settings.HidePasswords(f.Detail)
				if f.Outcome == ops.Failed {
					failures++
				}
				if asJSON {
					_ = newJSON(os.Stdout).Encode(f) // The exit code still tells.
					return
				}
				fmt.Printf("%-8s %s: %s\n", f.Outcome, f.Check, printable(f.Detail, 600))
				if f.Fix != "" {
					fmt.Printf("%-8s Try: %s\n", "", f.Fix)
				}
				if f.See != "" {
					fmt.Printf("%-8s See: %s\n", "", f.See)
				}
			}
			check := func(name, detail string, err error) {
				d.Check(cmd.Context(), name, "opine config shows the settings in force",
					func(context.Context) (string, error) { return detail, err })
			}
			check("settings", "each is known and has a valid value", nil)

			var err error
			if d.DB, err = a.OpenDB(); err != nil {
				check("ClickHouse", "", err)
			} else {
				defer d.DB.Close()
			}
			w, err := a.newWorker(o, d.DB)
			if err != nil {
				check("brokers", "", err)
			} else {
				defer w.Close()
				d.Read, d.Written = w.Clients()
				d.Work, d.Eraser = w.Work(), a.newEraser(o, cmd.Flags())
			}
			if d.Chosen, err = a.ChosenBundle(); err != nil {
				check("--model", "", err)
			}
			d.Run(cmd.Context())
			if failures > 0 {
				return fmt.Errorf("%s failed", counted(failures, "check"))
			}
			return nil
		},
	}
	o.DeclareAll(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one object per check")
	return cmd
}
