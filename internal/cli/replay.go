package cli

import (
	"context"

	"github.com/spf13/cobra"

	"opine/internal/versions"
)

func (a *app) replay() *cobra.Command {
	o := newUpdateOptions()
	var r versions.Replay
	var sample, top int
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Score all reviews again, into a new version",
		Long: "Scores all reviews with --model, and stores the results as a new version beside the active one.\n" +
			"Without --model it uses the active model, which is how you apply a new mapping. The dashboard\n" +
			"keeps showing the active version until you promote the new one.\n\n" +
			"Give it the same topics and mapping as opine run. If it is stopped, run it again and it goes on.\n" +
			"Run it on several machines to share the work.",
		Example: "  opine replay --model my-model --sample 2000 --eval labels.csv\n" +
			"  opine replay --model my-model --promote\n" +
			"  opine replay --model builtin --promote\n" +
			"  opine replay --model multilingual --promote",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			switch {
			case r.From != "" && r.From != versions.FromTopic && r.From != versions.FromStored:
				return misusef("--from must be topic or stored, not %q", r.From)
			case cmd.Flags().Changed("sample") && r.Promote:
				return misusef("--sample stores nothing, so there is nothing to --promote")
			}
			if err := checkComparing(cmd, sample, top); err != nil {
				return err
			}
			if r.Bundle, err = a.ChosenBundle(); err != nil {
				return err
			}
			if r.Gate, err = a.readGate(cmd.Context(), o); err != nil {
				return err
			}
			if sample > 0 {
				return a.compare(cmd.Context(), o, top, func(w versions.Work) (*versions.Comparison, error) {
					return w.Sample(cmd.Context(), r.Bundle, sample, r.Gate)
				})
			}
			r.Force = o.force
			return a.update(cmd, o, func(ctx context.Context, w versions.Work) (versions.Outcome, error) {
				return w.Replay(ctx, r)
			})
		},
	}
	o.declare(cmd)
	o.declareEval(cmd)
	flags := cmd.Flags()
	flags.StringVar(&r.From, "from", "",
		"where to read the reviews: topic for Kafka, or stored for ClickHouse (default: topic, if Kafka still "+
			"has them all)")
	flags.BoolVar(&r.Promote, "promote", false, "when done, make the new version the active one")
	flags.IntVar(&sample, "sample", 0,
		"store nothing: compare the two models on `N` random reviews, and estimate how long a replay takes")
	declareTop(cmd, &top)
	return cmd
}
