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
		Short: "Measure how accurate the model is, on labelled reviews",
		Long: "Compares the model's findings with your labels. If the labels have kinds, it prints precision,\n" +
			"recall and F1 for complaints, their categories, praise and requests. It also prints the scores\n" +
			"that research papers use, and how well the model's confidence matches its accuracy.\n\n" +
			"A file is a sheet from opine score --csv that you have corrected, or JSON lines in the form of\n" +
			"opine score --json. opine-train convert writes the public data sets in that form.",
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
