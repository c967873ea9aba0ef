package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"opine/internal/source"
)

const (
	// noSeparator splits nothing, since no text has it.
	noSeparator = '\x1e'
	// maxWidth is the most columns that a CSV file may have.
	maxWidth = 65_536
)

var (
	separators = []struct {
		mark rune
		name string
	}{{',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}}
	// declared is Excel's way to name the separator, on the first line.
	declared = regexp.MustCompile(`^(?i)"?sep=([,;\t|])`)
)

// openText tells CSV from plain text by trying each separator on the first rows. With
// expectCSV a single column is read as CSV too, with quotes around a row of several lines.
func (t *Table) openText(text content, head []byte, options Options, expectCSV bool) error {
	tooLong := map[rune]bool{}
	parse := func(separator rune) layout {
		var rows []Row
		rows, tooLong[separator] = firstRows(text, separator)
		return findLayout(slices.DeleteFunc(rows, func(row Row) bool { return declared.Match(row.Raw) }), options.Names)
	}
	l, separator, description := parse(noSeparator), noSeparator, "CSV with one column"
	best := 0.0
	if l.essential {
		best = float64(Essential)
	}
	for _, s := range separators {
		candidate := parse(s.mark)
		score := candidate.score(s.mark, expectCSV)
		if match := declared.FindSubmatch(head); match != nil && rune(match[1][0]) != s.mark {
			continue
		}
		if score > best {
			l, separator, description, best = candidate, s.mark, "CSV with "+s.name, score
		}
	}
	if options.Format == Text || separator == noSeparator && !expectCSV && (!l.essential || l.line > 1) {
		t.Format, t.Description, t.Header = Text, "text with a review per line", []string{"text"}
		t.scan = func(yield func(Row) bool) error {
			return scanLines(text, func(row Row) bool {
				row.Cells = []string{string(row.Raw)}
				return yield(row)
			})
		}
		return nil
	}
	switch {
	case tooLong[separator] && l.familiar == Unfamiliar: // What is lost may be the header.
		return fmt.Errorf("line 1: %w\nTry: export it again, with a line for each row", source.ErrLongRow)
	case len(l.header) > maxWidth:
		return fmt.Errorf("it has more than the limit of %d columns\n"+
			"Try: export it again, with a line for each row and only the columns that you need", maxWidth)
	}
	t.Format, t.Description = CSV, description
	t.scan = func(yield func(Row) bool) error {
		width := len(l.header)
		return scanCSV(text, separator, l.lastLine, width, func(row Row) bool {
			if row.Err == nil && !l.holdsRow(row.Cells) {
				return true
			}
			if len(row.Cells) > width && slices.ContainsFunc(row.Cells[width:], notBlank) {
				row.Err = fmt.Errorf(
					"the row has %d cells, and the header %d: text with a separator in it needs quotes",
					len(row.Cells), width)
			}
			return yield(row)
		})
	}
	return l.apply(t)
}

// firstRows returns the rows of about headBytes, and at least a few however wide they are. It also reports
// whether the very first is too long to read.
func firstRows(text content, separator rune) (rows []Row, firstTooLong bool) {
	const fewest = 3
	start := func() (io.Reader, error) {
		r, err := text()
		return io.LimitReader(r, 2*source.MaxRowBytes), err
	}
	seen, size := 0, 0
	rows, _ = sample(func(yield func(Row) bool) error { // A fault of reading shows again when all rows are read.
		return scanCSV(start, separator, 0, 0, func(row Row) bool {
			firstTooLong = firstTooLong || seen == 0 && errors.Is(row.Err, source.ErrLongRow)
			seen, size = seen+1, size+len(row.Raw)
			row.Cells = row.Cells[:min(len(row.Cells), maxWidth+1)]
			return yield(row) && (size < headBytes || seen < fewest)
		})
	}, headRows)
	return rows, firstTooLong
}

// score says how much the file looks like a table when it is split at the separator. It is 0 for
// sentences that happen to have commas.
func (l layout) score(separator rune, expectCSV bool) float64 {
	if len(l.header) < 2 {
		return 0
	}
	alike, raw := 0, l.raw
	for _, row := range l.below {
		if len(row.Cells) == len(l.header) || len(row.Cells) > len(l.header) && filled(row.Cells[len(l.header):]) == 0 {
			alike++
		}
	}
	if l.line == 0 {
		raw = l.below[0].Raw
	}
	share := float64(alike) / float64(max(1, len(l.below)))
	mark := string(separator)
	prose := (mark == "," || mark == ";") && bytes.Count(raw, []byte(mark+" ")) == bytes.Count(raw, []byte(mark))
	regular := !prose && (share >= 0.8 || expectCSV && share >= 0.5) && (l.line > 0 || len(l.below) > 1 || expectCSV)
	named := l.familiar > Unfamiliar && (share >= 0.5 || !prose || int(l.familiar) > len(l.header))
	if !regular && !named {
		return 0
	}
	// Names count most. Among equals the more regular wins, then the one with a header, then the wider.
	score := float64(l.familiar) + share + float64(min(l.line, 1))/10 + float64(min(len(l.header), 99))/1000
	if regular {
		score += 1.5
	}
	return score
}

// scanLines yields each line that is not blank as a row without cells.
func scanLines(text content, yield func(Row) bool) error {
	r, err := text()
	if err != nil {
		return err
	}
	lines := source.NewLineReader(r)
	for number := 1; ; number++ {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, source.ErrLongRow):
			return brokenOff(number, err)
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if (len(line) > 0 || err != nil) && !yield(Row{Line: number, Raw: line, Err: err}) {
			return nil
		}
	}
}

func brokenOff(line int, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is cut short at line %d", line)
	}
	return fmt.Errorf("line %d: %w", line, err)
}
