package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"opine/internal/manual"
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
	tooLong, scanners := map[rune]bool{}, map[rune]scanner{}
	parse := func(separator rune) layout {
		var rows []Row
		if scanners[separator] = scanCSV; separator == '\t' && bytes.ContainsRune(head, '\t') {
			scanners[separator] = scannerFor(text, separator)
		}
		rows, tooLong[separator] = firstRows(text, scanners[separator], separator)
		return findLayout(slices.DeleteFunc(rows, func(row Row) bool { return declared.Match(row.Raw) }), options.Names)
	}
	l, separator, description := parse(noSeparator), noSeparator, "CSV with one column"
	best := 0.0
	if l.essential {
		best = float64(Essential)
	}
	for _, s := range separators {
		candidate := parse(s.mark)
		if options.Format != Text && candidate.isQuotedWhole(options.Names) {
			return errQuotedWhole
		}
		score := candidate.score(s.mark, expectCSV)
		if match := declared.FindSubmatch(head); match != nil && rune(match[1][0]) != s.mark {
			continue
		}
		if score > best {
			l, separator, description, best = candidate, s.mark, "CSV with "+s.name, score
		}
	}
	if options.Format == Text || separator == noSeparator && !expectCSV && (!l.essential || l.line > 1) {
		t.openLines(text)
		return nil
	}
	switch {
	case tooLong[separator] && l.familiar == Unfamiliar: // What is lost may be the header.
		return fmt.Errorf("line 1: %w\nTry: export it again, with a line for each row", ErrLongRow)
	case len(l.header) > maxWidth:
		return manual.See(manual.FileLimits, fmt.Errorf("it has more than the limit of %d columns\n"+
			"Try: export it again, with a line for each row and only the columns that you need", maxWidth))
	}
	t.Format, t.Description = CSV, description
	if l.familiar == Unfamiliar && l.isSpacedLikeProse(separator) {
		t.Former = &Table{}
		t.Former.openLines(text)
	}
	width, scan := len(l.header), scanners[separator]
	if separator == noSeparator {
		scan = scannerFor(text, separator)
	}
	t.scan = func(yield func(Row) bool) error {
		var runsOn error
		err := scan(text, separator, l.lastLine, func(row Row) bool {
			if errors.Is(row.Err, errQuote) && bytes.ContainsRune(row.Raw, '\n') { // Nothing tells where the row ends.
				runsOn = fmt.Errorf("line %d: %w\nTry: mend that line, or export the file again with a quote "+
					`within a cell written as "" and not as \"`, row.Line, errQuote)
				return false
			}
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
		return cmp.Or(err, runsOn)
	}
	return cmp.Or(l.apply(t), l.fault)
}

func (t *Table) openLines(text content) {
	t.Format, t.Description, t.Header = Text, "text with a review per line", []string{"text"}
	t.scan = func(yield func(Row) bool) error {
		return scanLines(text, func(row Row) bool {
			row.Cells = []string{string(row.Raw)}
			return yield(row)
		})
	}
}

// isSpacedLikeProse reports whether a space follows every comma or semicolon of the first row.
func (l layout) isSpacedLikeProse(separator rune) bool {
	raw, mark := l.raw, string(separator)
	if l.line == 0 && len(l.below) > 0 {
		raw = l.below[0].Raw
	}
	return (mark == "," || mark == ";") && bytes.Count(raw, []byte(mark+" ")) == bytes.Count(raw, []byte(mark))
}

// firstRows returns the rows of about headBytes, and at least a few however wide they are. It also reports
// whether the very first is too long to read.
func firstRows(text content, scan scanner, separator rune) (rows []Row, firstTooLong bool) {
	const fewest = 3
	start := func() (io.Reader, error) {
		r, err := text()
		return io.LimitReader(r, 2*MaxRowBytes), err
	}
	seen, size := 0, 0
	rows, _ = sample(func(yield func(Row) bool) error { // A fault of reading shows again when all rows are read.
		return scan(start, separator, 0, func(row Row) bool {
			firstTooLong = firstTooLong || seen == 0 && errors.Is(row.Err, ErrLongRow)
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
	alike, unknown := 0, 0
	for _, row := range l.below {
		if errors.Is(row.Err, errQuote) {
			unknown++
		} else if len(row.Cells) == len(l.header) || len(row.Cells) > len(l.header) && filled(row.Cells[len(l.header):]) == 0 {
			alike++
		}
	}
	share := float64(alike) / float64(max(1, len(l.below)-unknown))
	prose := l.isSpacedLikeProse(separator)
	if len(l.header) > 2 && l.line > 0 && !strings.Contains(strings.Join(l.header, ""), " ") {
		prose = false // These are names.
	}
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

var errQuotedWhole = errors.New("a spreadsheet has saved it again with each whole row quoted into one cell\n" +
	"Try: the file as it was first exported, or split the column in the spreadsheet (Data, Text to Columns) and save it")

// isQuotedWhole reports whether a spreadsheet that expected another separator took each row for one cell. It then
// puts quotes around those rows that have any, so the header and some rows may be as they were.
func (l layout) isQuotedWhole(names func(string) Familiarity) bool {
	header := l.header
	if l.line == 0 && len(l.below) > 0 {
		header = l.below[0].Cells
	}
	for _, s := range separators {
		split := func(cells []string) []string {
			if filled(cells) == 1 {
				cells, _ = newCSVReader(strings.NewReader(cells[0]), s.mark).Read() // It takes any quotes.
			}
			return cells
		}
		columns, whole := split(header), 0
		for _, row := range l.below {
			quoted := `"` + strings.ReplaceAll(row.Cells[0], `"`, `""`) + `"`
			if (len(row.Cells) == 1 || filled(header) == 1) && filled(row.Cells) == 1 &&
				bytes.HasPrefix(row.Raw, []byte(quoted)) && len(split(row.Cells)) == len(columns) {
				whole++
			}
		}
		if len(columns) > 1 && familiarity(columns, names) > Familiar && whole > 0 &&
			(whole*4 >= len(l.below) || whole > 1 && len(columns) > 2) {
			return true
		}
	}
	return false
}
