package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/eval"
	"opine/schemas"
)

type fileScores struct {
	File string `json:"file"`
	eval.Scores
}

type evaluation struct {
	Files []fileScores `json:"files"`
	// MeanF1 gives each file the same weight, as the papers do.
	MeanF1 float64 `json:"mean_f1"`
}

func (a *app) eval() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Score the model on labelled reviews",
		Long: "Prints exact-match precision, recall and F1 for triplets. The files are JSON lines, written as\n" +
			"opine score --json writes results. opine-train convert writes the public data in that form.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			inputs, err := openInputs(paths)
			if err != nil {
				return err
			}
			defer closeInputs(inputs)
			labelled := make([][]schemas.Result, len(inputs))
			for i, in := range inputs {
				if labelled[i], err = eval.ReadLabels(in); err != nil {
					return fmt.Errorf("read %s: %w", in.name, err)
				}
			}
			scorer, err := a.openScorer()
			if err != nil {
				return err
			}
			defer scorer.Close()
			defer a.stderr.endProgress()
			var result evaluation
			for i, in := range inputs {
				a.stderr.progress("Scoring files", int64(i), int64(len(inputs)))
				scores, err := eval.Evaluate(cmd.Context(), scorer, labelled[i])
				if err != nil {
					return err
				}
				result.Files = append(result.Files, fileScores{in.name, scores})
				result.MeanF1 += scores.F1 / float64(len(inputs))
			}
			a.stderr.endProgress()
			if asJSON {
				return newJSON(os.Stdout).Encode(result)
			}
			return writeEvaluation(os.Stdout, result)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func writeEvaluation(w io.Writer, e evaluation) error {
	table := newTable(w)
	fmt.Fprintln(table, "FILE\tREVIEWS\tTRIPLETS\tFALSE ALARMS\tPRECISION\tRECALL\t    F1")
	for _, f := range e.Files {
		fmt.Fprintf(table, "%s\t%7d\t%8d\t%11.1f%%\t%9.2f\t%6.2f\t%6.2f\n",
			printable(f.File, 200), f.Reviews, f.Labelled, f.FalseAlarms, f.Precision, f.Recall, f.F1)
	}
	if len(e.Files) > 1 {
		fmt.Fprintf(table, "mean\t\t\t\t\t\t%6.2f\n", e.MeanF1)
	}
	return table.Flush()
}
