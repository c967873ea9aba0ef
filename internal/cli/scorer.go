package cli

import (
	"github.com/spf13/cobra"

	"opine/infer"
)

func declareThreshold(cmd *cobra.Command, threshold *float64) {
	cmd.Flags().Float64Var(threshold, "threshold", 0, "least confidence of a triplet, up to 1 (default: the model's own)")
}

// openScorer loads the model for a command that needs no servers. A threshold of 0 is the model's.
func (a *app) openScorer(threshold float64) (*infer.Scorer, *infer.Bundle, error) {
	if inRange := 0 <= threshold && threshold <= 1; !inRange {
		return nil, nil, misusef("--threshold must be between 0 and 1, not %v", threshold)
	}
	bundle, err := a.Bundle()
	if err != nil {
		return nil, nil, err
	}
	config := a.InferConfig(a.log)
	config.Threshold = threshold
	scorer, err := infer.New(config, bundle)
	return scorer, bundle, err
}
