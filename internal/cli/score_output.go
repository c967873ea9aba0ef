package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"opine/internal/eval"
	"opine/internal/text"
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
	id, lines := printable(result.ID, 16), 0
	line := func(id, aspect, opinion, sentiment, confidence string) {
		text := fmt.Sprintf("%-16s  %-22s  %-22s  %-9s  %s", id, printable(aspect, 22), printable(opinion, 22), sentiment, confidence)
		_, err = fmt.Fprintln(r.out, strings.TrimRight(text, " "))
	}
	if !r.headed {
		line("REVIEW", "ASPECT", "OPINION", "SENTIMENT", "CONFIDENCE")
		r.headed = true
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
		_, err = fmt.Fprintf(r.out, "%-16s  (failed: %s)\n", id, printable(result.Reason, 200))
	case result.Status != schemas.Scored:
		line(id, "("+string(result.Status)+")", "", "", "")
	case lines == 0:
		line(id, "(no triplet)", "", "", "")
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
	if !r.headed {
		// Without a byte order mark Excel does not read the sheet as UTF-8.
		fmt.Fprint(r.out, "\ufeff")
		rows, r.headed = append([][]string{r.sheet.Header()}, rows...), true
	}
	for _, row := range rows {
		for i := range row {
			row[i] = text.ForSpreadsheet(row[i])
		}
	}
	return csv.NewWriter(r.out).WriteAll(rows)
}
