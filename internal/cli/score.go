package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"opine/infer"
	"opine/internal/flow"
	"opine/internal/source/export"
	"opine/schemas"
)

func (a *app) score() *cobra.Command {
	var text string
	var asJSON bool
	var files *fileFlags
	cmd := &cobra.Command{
		Use:     "score [FILE]",
		Short:   "Score reviews without servers",
		Long:    "Scores review exports, standard input or one text, and prints the triplets in input order.\n\n" + filesHelp,
		Example: "  opine score --text \"Great screen, but the hinge is weak.\"\n  opine score reviews.csv --json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			rows, err := a.openScored(cmd, files, paths, text)
			if err != nil {
				return err
			}
			defer rows.close()
			scorer, err := a.openScorer()
			if err != nil {
				return err
			}
			defer scorer.Close()
			if err := a.scoreRows(cmd.Context(), scorer, rows, asJSON); err != nil {
				return err
			}
			return rows.finish()
		},
	}
	files = declareFileFlags(cmd)
	cmd.Flags().StringVar(&text, "text", "", "score this text in place of a file")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one result per line")
	return cmd
}

func (a *app) openScored(cmd *cobra.Command, files *fileFlags, paths []string, text string) (*reading, error) {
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
func (a *app) scoreRows(ctx context.Context, scorer *infer.Scorer, rows *reading, asJSON bool) error {
	reviews, results := make(chan []schemas.Review), make(chan []schemas.Result, 64)
	// The fault of each row on its way. The scorer never holds this many.
	faults := make(chan error, 1<<16)
	var readErr error
	var failed int

	group, ctx := errgroup.WithContext(ctx)
	// The reader is left out of the group, because nothing can interrupt a read of standard input.
	go func() {
		defer close(reviews)
		readErr = rows.each(ctx, func(row *export.Row) error {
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
		out := bufio.NewWriter(os.Stdout)
		write, quiet := writeTable, isTerminal(os.Stdout)
		if asJSON {
			write = func(w io.Writer, _ int, result schemas.Result) error { return newJSON(w).Encode(result) }
		}
		done := 0
		for one := range results {
			result := one[0]
			if fault := <-faults; fault != nil {
				result.Status, result.Reason = schemas.Failed, fault.Error()
			} else if result.Status == schemas.Failed {
				failed++
			}
			if err := write(out, done, result); err != nil {
				return err
			}
			if done++; len(results) == 0 {
				if err := out.Flush(); err != nil {
					return err
				}
			}
			if !quiet {
				a.stderr.progress("Scoring", int64(done), rows.total())
			}
		}
		return out.Flush()
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if failed > 0 {
		return errors.Join(readErr, fmt.Errorf("%s could not be scored: each result gives the reason", counted(failed, "review")), rows.finish())
	}
	return readErr
}

// writeTable has fixed columns, since rows are printed as they come.
func writeTable(w io.Writer, index int, result schemas.Result) (err error) {
	id, lines := printable(result.ID, 16), 0
	line := func(id, aspect, opinion, sentiment, confidence string) {
		text := fmt.Sprintf("%-16s  %-22s  %-22s  %-9s  %s", id, printable(aspect, 22), printable(opinion, 22), sentiment, confidence)
		_, err = fmt.Fprintln(w, strings.TrimRight(text, " "))
	}
	if index == 0 {
		line("REVIEW", "ASPECT", "OPINION", "SENTIMENT", "CONFIDENCE")
	}
	for _, sentence := range result.Sentences {
		for _, t := range sentence.Triplets {
			line(id, t.Aspect.Text, t.Opinion.Text, string(t.Sentiment), fmt.Sprintf("%.2f", t.Confidence))
		}
		for _, o := range sentence.Overall {
			line(id, "(overall)", o.Opinion.Text, string(o.Sentiment), fmt.Sprintf("%.2f", o.Confidence))
		}
		lines += len(sentence.Triplets) + len(sentence.Overall)
	}
	switch {
	case result.Status == schemas.Failed:
		_, err = fmt.Fprintf(w, "%-16s  (failed: %s)\n", id, printable(result.Reason, 200))
	case result.Status != schemas.Scored:
		line(id, "("+string(result.Status)+")", "", "", "")
	case lines == 0:
		line(id, "(no triplet)", "", "", "")
	}
	return err
}
