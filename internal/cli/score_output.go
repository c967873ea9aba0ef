package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"opine/internal/eval"
	"opine/schemas"
)

// resultWriter prints results in one format, as they come.
type resultWriter interface {
	write(result schemas.Result) error
	// end prints what was held back.
	end() error
}

type resultLines struct{ out io.Writer }

func (l resultLines) write(result schemas.Result) error { return newJSON(l.out).Encode(result) }

func (resultLines) end() error { return nil }

// resultTable has fixed columns, since rows are printed as they come.
type resultTable struct {
	out    io.Writer
	headed bool
}

func (r *resultTable) write(result schemas.Result) (err error) {
	id, findings := printable(result.ID, 16), 0
	line := func(id, aspect, phrase, sentiment, kind, category, confidence string) {
		text := fmt.Sprintf("%-16s  %-18s  %-28s  %-9s  %-7s  %-13s  %s",
			id, printable(aspect, 18), printable(phrase, 28), sentiment, kind, category, confidence)
		_, err = fmt.Fprintln(r.out, strings.TrimRight(text, " "))
	}
	if !r.headed {
		line("REVIEW", "ASPECT", "PHRASE", "SENTIMENT", "KIND", "CATEGORY", "CONFIDENCE")
		r.headed = true
	}
	for _, sentence := range result.Sentences {
		for _, f := range sentence.Findings() {
			line(id, cmp.Or(f.Aspect.Text, "(none)"), f.Phrase.Text,
				string(f.Sentiment), string(f.Kind), f.Category, fmt.Sprintf("%.2f", f.Confidence))
			findings++
		}
	}
	switch {
	case result.Status == schemas.Failed:
		_, err = fmt.Fprintf(r.out, "%-16s  (failed: %s)\n", id, printable(result.Reason, 200))
	case result.Status != schemas.Scored:
		_, err = fmt.Fprintf(r.out, "%-16s  (%s)\n", id, result.Status)
	case findings == 0:
		_, err = fmt.Fprintf(r.out, "%-16s  (no finding)\n", id)
	}
	return err
}

func (*resultTable) end() error { return nil }

// resultSheet prints the sheet that a person corrects into labels.
type resultSheet struct {
	out, stderr io.Writer
	sheet       eval.Sheet
	headed      bool
}

func (r *resultSheet) write(result schemas.Result) error {
	if result.Status == schemas.Failed { // It has no sentence, and so no row to give its reason.
		fmt.Fprintf(r.stderr, "Review %s failed: %s\n", printable(result.ID, 40), printable(result.Reason, 200))
	}
	return r.rows(r.sheet.Rows(result))
}

func (r *resultSheet) end() error { return r.rows(r.sheet.Rest()) }

func (r *resultSheet) rows(rows [][]string) error {
	if r.headed {
		return addToSheet(r.out, rows)
	}
	r.headed = true
	return startSheet(r.out, append([][]string{r.sheet.Header()}, rows...))
}
