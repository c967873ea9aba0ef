package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"opine/infer"
	"opine/internal/eval"
	"opine/schemas"
)

type fileScores struct {
	File string `json:"file"`
	eval.Scores
	Mistakes []eval.Mistake `json:"mistakes,omitempty"`
}

type evaluation struct {
	Files []fileScores `json:"files"`
	// The means give each file the same weight, as the papers do.
	MeanF1        float64     `json:"mean_f1"`
	MeanOverlapF1 float64     `json:"mean_overlap_f1"`
	Pooled        eval.Scores `json:"pooled"`
}

func (a *app) eval() *cobra.Command {
	var asJSON, wrong bool
	var files labelFiles
	var threshold float64
	cmd := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Score the model on labelled reviews",
		Long: "Prints precision, recall and F1 for triplets and their parts, the kinds of error, and how well confidence\n" +
			"is calibrated. A file is a corrected sheet from opine score --csv, or JSON lines written as results are.\n" +
			"opine-train convert writes the public data in that form.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			labelled, err := files.read(cmd.Context(), paths)
			if err != nil {
				return err
			}
			scorer, _, err := a.openScorer(threshold)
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
	declareThreshold(cmd, &threshold)
	files.declare(cmd)
	return cmd
}

func (a *app) evaluate(ctx context.Context, scorer *infer.Scorer, paths []string, labelled [][]schemas.Result, wrong bool) (e evaluation, err error) {
	defer a.stderr.endProgress()
	var all []schemas.Result
	pooled := slices.Concat(labelled...)
	for chunk := range slices.Chunk(pooled, 2000) {
		a.stderr.progress("Scoring", int64(len(all)), int64(len(pooled)))
		results, err := eval.Score(ctx, scorer, chunk)
		if err != nil {
			return e, err
		}
		all = append(all, results...)
	}
	e.Pooled = eval.Compare(pooled, all)
	for i, path := range paths {
		results := all[:len(labelled[i])]
		all = all[len(results):]
		file := fileScores{File: path, Scores: eval.Compare(labelled[i], results)}
		if wrong {
			file.Mistakes = eval.Mistakes(labelled[i], results)
		}
		e.Files = append(e.Files, file)
		e.MeanF1 += file.F1 / float64(len(paths))
		e.MeanOverlapF1 += file.Overlap.F1 / float64(len(paths))
	}
	return e, nil
}
