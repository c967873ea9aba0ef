package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"opine/infer"
	"opine/internal/eval"
	"opine/internal/flow"
	"opine/internal/importing"
	"opine/internal/source/export"
	"opine/schemas"
)

func (a *app) score() *cobra.Command {
	var text string
	var asJSON, asCSV bool
	var leastSure int
	var model scorerFlags
	var files *fileFlags
	cmd := &cobra.Command{
		Use:   "score [FILE...]",
		Short: "Print each review's findings, without servers",
		Long: "Scores files, standard input or one --text, and prints the findings in the order of the input.\n" +
			"It stores nothing.\n\n" +
			filesHelp,
		Example: "  opine score --text \"Great screen, but the hinge is weak.\"\n  opine score reviews.csv --json\n" +
			"  opine score reviews.csv --csv --least-sure 200 > labels.csv",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("least-sure") && (!asCSV || leastSure < 1) {
				return misusef("--least-sure takes a number of sentences above 0, and needs --csv")
			}
			rows, err := a.openScored(cmd, files, paths, text)
			if err != nil {
				return err
			}
			defer rows.Close()
			threshold := model.threshold
			if leastSure > 0 && (threshold == 0 || eval.DoubtFloor < threshold && threshold <= 1) {
				model.threshold = eval.DoubtFloor
			}
			scorer, bundle, err := a.openScorer(model)
			if err != nil {
				return err
			}
			defer scorer.Close()
			out := bufio.NewWriter(os.Stdout)
			var format resultWriter = &resultTable{out: out}
			if asJSON {
				format = resultLines{out}
			} else if asCSV {
				sheet := eval.Sheet{LeastSure: leastSure}
				if leastSure > 0 {
					sheet.Threshold = cmp.Or(threshold, bundle.ThresholdUnder(infer.Convention(model.convention)))
				}
				format = &resultSheet{out: out, stderr: a.stderr, sheet: sheet}
			}
			if err := a.scoreRows(cmd.Context(), scorer, rows, format, out); err != nil {
				return err
			}
			if !a.InferConfig(a.log).AnyLanguage {
				writeUnread(a.stderr, rows.UnreadBy(bundle.Languages()), "the same command with --model multilingual")
			}
			return rows.Finish()
		},
	}
	files = declareFileFlags(cmd)
	cmd.Flags().StringVar(&text, "text", "", "score this text in place of a file")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one result per line")
	cmd.Flags().BoolVar(&asCSV, "csv", false,
		"print a spreadsheet to correct, with a row for each finding and for each sentence that has none")
	cmd.Flags().IntVar(&leastSure, "least-sure", 0,
		"with --csv, print only the `N` sentences that the model is least sure of")
	model.declare(cmd)
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

func (a *app) openScored(cmd *cobra.Command, files *fileFlags, paths []string, text string) (*importing.Files, error) {
	switch hasText := cmd.Flags().Changed("text"); {
	case hasText && len(paths) > 0:
		return nil, misusef("give either a file or --text")
	case hasText:
		var message bytes.Buffer
		if err := newJSON(&message).Encode(schemas.Review{ID: "text", Text: text}); err != nil {
			return nil, err
		}
		return a.openMessages(cmd.Context(), "--text", message.Bytes())
	case len(paths) > 0:
		return a.openFiles(cmd, files, paths, true)
	case isTerminal(os.Stdin):
		return nil, misusef("give a file, --text, or reviews on standard input")
	default:
		return a.openFiles(cmd, files, []string{"-"}, true)
	}
}

// scoreRows streams the rows through the scorer one by one, so a pipe gets each answer without
// closing. Deletes hold nothing to score, and a bad row gives a failed result.
func (a *app) scoreRows(
	ctx context.Context, scorer *infer.Scorer, rows *importing.Files, format resultWriter, out *bufio.Writer,
) error {
	reviews, results := make(chan []schemas.Review), make(chan []schemas.Result, 64)
	// The fault of each row on its way. The scorer never holds this many.
	faults := make(chan error, 1<<16)
	var readErr error
	var failed int

	group, ctx := errgroup.WithContext(ctx)
	// The reader is left out of the group, because nothing can interrupt a read of standard input.
	go func() {
		defer close(reviews)
		readErr = rows.Each(ctx, func(row *export.Row) error {
			if row.Deleted && row.Err == nil {
				return nil
			}
			if row.Err != nil {
				row.Review = schemas.Review{ID: row.ID}
			}
			return errors.Join(flow.Send(ctx, faults, row.Err), flow.Send(ctx, reviews, []schemas.Review{row.Review}))
		})
	}()
	group.Go(func() error { return scorer.Run(ctx, reviews, results) })
	group.Go(func() error {
		defer a.stderr.endProgress()
		quiet, done := isTerminal(os.Stdout), 0
		for one := range results {
			result := one[0]
			if fault := <-faults; fault != nil {
				result.Status, result.Reason = schemas.Failed, fault.Error()
			} else if result.Status == schemas.Failed {
				failed++
			}
			if err := format.write(result); err != nil {
				return err
			}
			if done++; len(results) == 0 {
				if err := out.Flush(); err != nil {
					return err
				}
			}
			if !quiet {
				a.stderr.progress("Scoring", int64(done), rows.Total())
			}
		}
		return errors.Join(format.end(), out.Flush())
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if failed > 0 {
		return errors.Join(readErr, fmt.Errorf("%s could not be scored: each result gives the reason",
			counted(failed, "review")), rows.Finish())
	}
	return readErr
}
