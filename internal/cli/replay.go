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
		Long: "Fills a new version with --model, or with the active model after a change of mapping or text rules.\n" +
			"The active version stays live. It takes the topics and their mapping as opine run does.\n" +
			"The same command resumes after a kill, and shares the work when run on more machines.",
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
		"topic, or stored for the text in ClickHouse (default: topic while Kafka has all that was read)")
	flags.BoolVar(&r.Promote, "promote", false, "then make the new version active")
	flags.IntVar(&sample, "sample", 0, "only compare the models on `N` random stored reviews, and estimate the time")
	declareTop(cmd, &top)
	return cmd
}
