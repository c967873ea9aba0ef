package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"opine/internal/source/field"
)

// headRows is how many rows are looked at to find the header.
const headRows = 60

// layout is where a sheet's or a CSV file's header is.
type layout struct {
	header, labels []string
	// second is a row under the header that only describes the columns again. It is passed over.
	second Row
	// fault is set if no one row names the columns.
	fault error
	// line is the header's, or 0 if the file has none. Rows start after lastLine.
	line, lastLine int
	raw            []byte
	// familiar adds up the familiarity of the names.
	familiar  Familiarity
	essential bool
	// below are the rows that were looked at and are no part of the header.
	below []Row
}

// findLayout takes the row with the most familiar names for the header, or else the first that is
// about as wide as the rest. What stands above it is a title.
func findLayout(rows []Row, names func(string) Familiarity) layout {
	widest, columns := 0, 0
	for _, row := range rows {
		widest, columns = max(widest, filled(row.Cells)), max(columns, len(row.Cells))
	}
	at, best := -1, Unfamiliar
	for i, row := range rows {
		familiar, n := familiarity(row.Cells, names), filled(row.Cells)
		wide := n*2 > widest && (n > 1 || widest == 1)
		// A table of an unnamed index and one more column has one name.
		named := n > 1 && familiar > Essential ||
			widest == 2 && len(row.Cells) == 2 && familiar == Essential && !notBlank(row.Cell(0))
		switch {
		case widest == 1 && i > 2:
		case at >= 0 && n <= filled(rows[at].Cells) && int(familiar) < n:
			// An answer such as "Feedback" makes no header.
		case familiar > best && (wide || named) && !holdsValues(row.Cells):
			at, best = i, familiar
		case at < 0 && wide:
			at = i
		}
	}
	if at < 0 {
		return layout{}
	}
	first := rows[at]
	if best == Unfamiliar && isData(rows[at:], widest) {
		l := layout{header: make([]string, columns), below: rows}
		for i := range l.header {
			l.header[i] = fmt.Sprint("column ", i+1)
		}
		if widest == 1 {
			l.header[slices.IndexFunc(first.Cells, notBlank)] = "text"
		}
		return l
	}
	l := layout{header: trimmed(first.Cells), line: first.Line, raw: first.Raw, familiar: best}
	l.essential = slices.ContainsFunc(l.header, func(name string) bool { return names(name) == Essential })
	if extra := surveyRows(l.header, rows[at+1:]); extra > 0 {
		l.labels = trimmed(rows[at+1].Cells)
		at += extra
	} else if l.takeTwoRows(rows, at, names) {
		at++
	}
	l.lastLine, l.below = rows[at].Line+bytes.Count(rows[at].Raw, []byte("\n")), rows[at+1:]
	return l
}

// isData reports whether the first of the rows, which has no familiar name, is like the others.
func isData(rows []Row, widest int) bool {
	if widest == 1 {
		cell := strings.TrimSpace(strings.Join(rows[0].Cells, ""))
		return strings.ContainsAny(cell, " .!") && !isQuestion(cell)
	}
	for i, cell := range rows[0].Cells {
		isSentence := field.IsProse(cell) && strings.ContainsAny(cell[len(cell)-1:], ".!")
		if isValue(cell) && (len(rows) == 1 || isValue(rows[1].Cell(i))) ||
			isSentence && len(rows) > 1 && field.IsProse(rows[1].Cell(i)) &&
				!slices.ContainsFunc(rows[0].Cells, isQuestion) {
			return true
		}
	}
	return false
}

// surveyRows returns how many rows under the header are more of it. Qualtrics has the questions
// and then their import ids there, and SurveyMonkey the kind of each answer.
func surveyRows(header []string, below []Row) int {
	has := func(row int, prefixes ...string) bool {
		return row < len(below) && slices.ContainsFunc(below[row].Cells, func(cell string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool {
				return strings.HasPrefix(strings.ToLower(cell), prefix)
			})
		})
	}
	switch {
	case has(1, `{"importid"`):
		return 2
	case len(below) > 0 && spellsOut(below[0].Cells, header):
		return 1
	case has(0, "open-ended response"),
		has(0, "response") && below[0].Cell(0) == "" && strings.HasPrefix(strings.ToLower(header[0]), "respondent"):
		return 1
	}
	return 0
}

// spellsOut reports whether a cell is its column's name with spaces in it, as "Start Date" is under "StartDate".
func spellsOut(cells, header []string) bool {
	for i, cell := range cells[:min(len(cells), len(header))] {
		words := strings.Fields(cell)
		if len(words) > 1 && strings.EqualFold(strings.Join(words, ""), header[i]) {
			return true
		}
	}
	return false
}

func (l layout) apply(t *Table) error {
	if !utf8.Valid(l.raw) {
		return fmt.Errorf("line %d: %w", l.line, ErrEncoding)
	}
	t.Header, t.Labels, t.Headless = l.header, l.labels, l.line == 0
	if l.second.Cells != nil {
		t.Description += fmt.Sprintf(", header on lines %d to %d", l.line, l.lastLine)
		t.Former = cmp.Or(t.Former, t.startingWith(l.second))
	} else if l.line > 1 {
		t.Description += fmt.Sprintf(", header on line %d", l.line)
	}
	return nil
}

// holdsRow reports whether cells are neither blank nor the header again, as in files joined by cat.
func (l layout) holdsRow(cells []string) bool {
	repeats := func(names []string) bool {
		return slices.EqualFunc(cells, names, func(cell, name string) bool { return nameIn(cell) == nameIn(name) })
	}
	repeated := l.line > 0 && len(cells) > 1 && (repeats(l.header) || repeats(l.second.Cells))
	return !repeated && slices.ContainsFunc(cells, notBlank)
}

func familiarity(cells []string, names func(string) Familiarity) (sum Familiarity) {
	const longestName = 200
	for _, cell := range cells {
		if len(cell) <= longestName {
			sum += names(cell)
		}
	}
	return sum
}

// holdsValues reports whether numbers and dates are too many for the cells to be names.
func holdsValues(cells []string) bool {
	values := 0
	for _, cell := range cells {
		if isValue(cell) {
			values++
		}
	}
	return values*5 > filled(cells)
}

func isValue(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789 .,:/+-TZ") == ""
}

func isQuestion(cell string) bool { return strings.HasSuffix(strings.TrimSpace(cell), "?") }

func invisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func notBlank(cell string) bool { return strings.TrimSpace(cell) != "" }

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if notBlank(cell) {
			n++
		}
	}
	return n
}

func trimmed(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = nameIn(cell)
	}
	return names
}

// nameIn keeps only the start of a name that is longer than any question, as in a file that has lost its line breaks.
func nameIn(cell string) string {
	const longest = 4 << 10
	name := strings.TrimFunc(cell, invisible)
	if len(name) > longest {
		return strings.ToValidUTF8(name[:longest], "")
	}
	return name
}

// sample returns copies of the first n rows of scan that hold something.
func sample(scan func(func(Row) bool) error, n int) (rows []Row, err error) {
	err = scan(func(row Row) bool {
		if slices.ContainsFunc(row.Cells, notBlank) {
			row.Cells, row.Raw = slices.Clone(row.Cells), slices.Clone(row.Raw)
			rows = append(rows, row)
		}
		return len(rows) < n
	})
	return rows, err
}
