package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

var (
	errQuote = errors.New(`the row has a quote that is not closed, or one within quotes that is not doubled ("")`)
	// backslashed is a quoted word as Spark and MySQL write it.
	backslashed = regexp.MustCompile(`[ ("]\\"[\pL\pN][^"\n]*\\"`)
)

// dialect is how a CSV file is written.
type dialect struct {
	separator rune
	// backslashes is set where a quote within quotes is \" and not "".
	backslashes bool
}

func (d dialect) newReader(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.LazyQuotes = d.separator, -1, true, true
	r.TrimLeadingSpace = d.separator != '\t' // It would take tabs for spaces, and empty cells with them.
	return r
}

// scanCSV yields the rows after the first skip lines. They have width cells, if that is not 0.
// A quote that is never closed costs only its own line, and swallows no row after it.
func scanCSV(text content, d dialect, skip, width int, yield func(Row) bool) error {
	r, err := text()
	if err != nil {
		return err
	}
	f := &feed{dialect: d, lines: bufio.NewReaderSize(r, 64<<10), skip: skip}
	for rows := d.newReader(f); ; {
		f.taken = f.taken[:0]
		cells, err := rows.Read()
		if errors.Is(err, ErrLongRow) {
			cells, err = nil, f.passLongRow(text)
		}
		if errors.Is(err, errQuote) || err == nil && !f.quotesItsLineBreaks(cells) {
			cells, err = d.unquotedCells(f.keepFirstLine(), width)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, errQuote) && !errors.Is(err, ErrLongRow):
			return brokenOff(f.line, err)
		}
		if !yield(Row{Line: f.first, Cells: cells, Raw: bytes.TrimSuffix(f.taken, []byte("\n")), Err: err}) {
			return nil
		}
	}
}

// unquotedCells reads a line in which a quote is a character like any other, as in: "Quiet" it is not.
// Many writers of TSV never quote a cell.
func (d dialect) unquotedCells(line string, width int) ([]string, error) {
	cells := strings.Split(line, string(d.separator))
	if width > 0 && (len(cells) != width || d.separator != '\t' && strings.Count(line, `"`)%2 == 1) {
		return nil, errQuote
	}
	return cells, nil
}

// feed hands encoding/csv a line per Read, so that it never reads past the row that it is on,
// and the lines of a broken row can be read again.
type feed struct {
	dialect
	lines *bufio.Reader
	skip  int
	// line is the number of the last line taken, and first that of the row's first.
	line, first int
	// taken holds the row's lines so far, of which unread is the end. again is read before any new line.
	taken, unread, again, buffer []byte
	// broken is set once a line has shown that the row's open quote is never closed.
	broken bool
}

func (f *feed) Read(p []byte) (int, error) {
	for len(f.unread) == 0 {
		goesOn := len(f.taken) > 0
		switch {
		case len(f.taken) > MaxRowBytes:
			return 0, ErrLongRow
		case goesOn && f.broken:
			return 0, errQuote
		}
		line, err := f.next()
		f.line++
		if !goesOn {
			f.first = f.line
		}
		f.broken = goesOn && f.hasStrayQuote(line)
		switch {
		case errors.Is(err, ErrLongRow) && f.line <= f.skip:
		case errors.Is(err, io.EOF) && goesOn:
			return 0, errQuote
		case err != nil:
			return 0, err
		case f.line > f.skip && len(f.taken)+len(line) > 0:
			from := len(f.taken)
			f.taken = append(append(f.taken, line...), '\n')
			f.unread = f.taken[from:]
		}
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

func (f *feed) next() (line []byte, err error) {
	if len(f.again) > 0 {
		line, f.again, _ = bytes.Cut(f.again, []byte("\n"))
		return line, nil
	}
	f.buffer, err = readLine(f.lines, f.buffer[:0])
	if f.backslashes {
		return bytes.ReplaceAll(f.buffer, []byte(`\"`), []byte(`""`)), err
	}
	return f.buffer, err
}

// hasStrayQuote reports whether a line that starts within quotes has one that is neither doubled nor the cell's end.
func (f *feed) hasStrayQuote(line []byte) bool {
	_, after, _ := bytes.Cut(bytes.ReplaceAll(line, []byte(`""`), nil), []byte(`"`))
	return len(after) > 0 && rune(after[0]) != f.separator
}

// quotesItsLineBreaks reports whether each cell of several lines is quoted by the rules. Otherwise it is several rows.
func (f *feed) quotesItsLineBreaks(cells []string) bool {
	return f.line == f.first || !slices.ContainsFunc(cells, func(cell string) bool {
		return strings.Contains(cell, `"`) && strings.Contains(cell, "\n") &&
			!bytes.Contains(f.taken, []byte(`"`+strings.ReplaceAll(cell, `"`, `""`)+`"`))
	})
}

// keepFirstLine ends the row after its first line, which it returns, and has the rest read again.
func (f *feed) keepFirstLine() string {
	line, rest, _ := bytes.Cut(f.taken, []byte("\n"))
	if len(rest) > 0 {
		f.again = slices.Concat(rest, f.again)
	}
	f.taken, f.line = line, f.first
	return string(line)
}

// passLongRow moves past the rest of a row that is over the limit, so that no line within its quotes is taken
// for a row, and keeps only its start. It returns the row's fault.
func (f *feed) passLongRow(text content) error {
	const keptBytes = 1000
	last, err := lastLineOfRow(text, f.first, f.separator)
	switch {
	case err != nil:
		return err
	case last == 0 && len(f.taken) > MaxRowBytes:
		return errQuote
	}
	for ; f.line < last; f.line++ {
		if _, err := f.next(); err != nil && !errors.Is(err, ErrLongRow) {
			return err
		}
	}
	f.taken = f.taken[:min(len(f.taken), keptBytes)]
	return ErrLongRow
}
