package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"opine/infer"
	"opine/internal/eval"
	"opine/schemas"
)

func (a *app) eval() *cobra.Command {
	var asJSON, wrong bool
	var files labelFiles
	var model scorerFlags
	cmd := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Score the model on labelled reviews",
		Long: "Prints precision, recall and F1 for complaints, their categories, praise and requests, " +
			"where the labels\n" +
			"have kinds. Then the same for the papers' triplets and their parts, " +
			"and how well confidence is calibrated.\n" +
			"A file is a corrected sheet from opine score --csv, or JSON lines written as results are.\n" +
			"opine-train convert writes the public data in that form.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			labelled, err := files.read(cmd.Context(), paths)
			if err != nil {
				return err
			}
			scorer, _, err := a.openScorer(model)
			if err != nil {
				return err
			}
			defer scorer.Close()
			result, err := a.evaluate(cmd.Context(), scorer, paths, labelled, wrong)
			if err != nil {
				return err
			}
			if asJSON {
				return newJSON(os.Stdout).Encode(result)
			}
			return writeEvaluation(os.Stdout, result)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().BoolVar(&wrong, "wrong", false, "also print each sentence that the model got wrong")
	model.declare(cmd)
	files.declare(cmd)
	return cmd
}

func (a *app) evaluate(
	ctx context.Context, scorer *infer.Scorer, paths []string, labelled [][]schemas.Result, withMistakes bool,
) (eval.Report, error) {
	defer a.stderr.endProgress()
	return eval.Run(ctx, scorer, paths, labelled, withMistakes, func(done, total int64) {
		a.stderr.progress("Scoring", done, total)
	})
}
