package cli

import (
	"github.com/spf13/cobra"

	"opine/infer"
	"opine/internal/manual"
)

// scorerFlags say what a command that needs no servers asks of the model.
type scorerFlags struct {
	threshold  float64 // 0 is the model's own.
	convention string
}

func (f *scorerFlags) declare(cmd *cobra.Command) {
	cmd.Flags().Float64Var(&f.threshold, "threshold", 0,
		"leave out findings with a lower confidence than this, from 0 to 1 (default: the model's own)")
	cmd.Flags().StringVar(&f.convention, "convention", string(infer.Findings),
		"what to look for: findings, or semeval for only the opinions that research papers count")
}

func (a *app) openScorer(flags scorerFlags) (*infer.Scorer, *infer.Bundle, error) {
	config := a.InferConfig(a.log)
	config.Threshold, config.Convention = flags.threshold, infer.Convention(flags.convention)
	if inRange := 0 <= flags.threshold && flags.threshold <= 1; !inRange {
		return nil, nil, misusef("--threshold must be between 0 and 1, not %v", flags.threshold)
	}
	if err := config.Convention.Validate(); err != nil {
		return nil, nil, misusef("--convention: %v", err)
	}
	bundle, err := a.Bundle()
	if err != nil {
		return nil, nil, err
	}
	scorer, err := infer.New(config, bundle)
	return scorer, bundle, manual.See(manual.ModelFails, err)
}
