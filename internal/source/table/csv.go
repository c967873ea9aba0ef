package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"opine/internal/source"
)

var errQuote = errors.New(`the row has a quote that is not closed, or one within quotes that is not doubled ("")`)

// scanCSV yields the rows after the first skip lines. width, if it is known, tells whether a row
// with stray quotes can be read all the same. One that cannot costs only its own line: an open
// quote never swallows the rows after it.
func scanCSV(text content, separator rune, skip, width int, yield func(Row) bool) error {
	r, err := text()
	if err != nil {
		return err
	}
	f := &feed{lines: source.NewLineReader(r), skip: skip}
	strict, lenient := newCSV(f, separator, false), newCSV(f, separator, true)
	for {
		f.taken = f.taken[:0]
		cells, err := strict.Read()
		if errors.Is(err, csv.ErrBareQuote) { // As in: 5" screen.
			f.giveBack(0)
			cells, err = lenient.Read()
			if err == nil && width > 0 && len(cells) != width {
				err = csv.ErrQuote
			}
		}
		if errors.Is(err, source.ErrLongRow) {
			cells, err = nil, f.passLongRow(text, separator)
		}
		if errors.Is(err, csv.ErrQuote) {
			f.giveBack(bytes.IndexByte(f.taken, '\n') + 1)
			cells, err = mend(strings.TrimSuffix(string(f.taken), "\n"), separator, width)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, errQuote) && !errors.Is(err, source.ErrLongRow):
			return brokenOff(f.line, err)
		}
		if !yield(Row{Line: f.first, Cells: cells, Raw: bytes.TrimSuffix(f.taken, []byte("\n")), Err: err}) {
			return nil
		}
	}
}

func newCSV(text io.Reader, separator rune, lenient bool) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.LazyQuotes = separator, -1, true, lenient
	r.TrimLeadingSpace = separator != '\t' // It would take tabs for spaces, and empty cells with them.
	return r
}

// mend reads one line whose quotes break the rules, if it then has the right number of cells.
func mend(line string, separator rune, width int) ([]string, error) {
	mark := string(separator)
	escaped := strings.NewReplacer(`\"`, `""`, `" `+mark, `"`+mark).Replace(strings.TrimRight(line, " "))
	paired := strings.Count(escaped, `"`)%2 == 0
	cells, err := newCSV(strings.NewReader(escaped), separator, true).Read()
	closed := err == nil && (strings.HasSuffix(escaped, `"`) || !strings.Contains(cells[len(cells)-1], `"`))
	if paired && closed && (width == 0 || len(cells) == width) {
		return cells, nil
	}
	// Many writers of TSV never quote, so a review there may start with a quote of its own.
	cells = strings.Split(line, mark)
	if width == 0 || len(cells) == width && (paired || separator == '\t') {
		for i, cell := range cells {
			if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
				cells[i] = cell[1 : len(cell)-1]
			}
		}
		return cells, nil
	}
	return nil, errQuote
}

// feed hands encoding/csv a line per Read, so that it never reads past the row that it is on,
// and the lines of a broken row can be read again.
type feed struct {
	lines *source.LineReader
	skip  int
	// line is the number of the last line taken, and first that of the row's first.
	line, first int
	// taken holds the row's lines so far, of which unread is the end. again is read before any new line.
	taken, unread, again []byte
}

func (f *feed) Read(p []byte) (int, error) {
	for len(f.unread) == 0 {
		if len(f.taken) > source.MaxRowBytes {
			return 0, source.ErrLongRow
		}
		line, err := f.next()
		f.line++
		if len(f.taken) == 0 {
			f.first = f.line
		}
		switch {
		case errors.Is(err, source.ErrLongRow) && f.line <= f.skip:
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
	if len(f.again) == 0 {
		return f.lines.Next()
	}
	line, f.again, _ = bytes.Cut(f.again, []byte("\n"))
	return line, nil
}

// passLongRow moves past the rest of a row that is over the limit, so that no line within its quotes is taken
// for a row, and keeps only its start. It returns the row's fault.
func (f *feed) passLongRow(text content, separator rune) error {
	const keptBytes = 1000
	last, err := lastLineOfRow(text, f.first, separator, f.lines.ReturnEndsLines())
	switch {
	case err != nil:
		return err
	case last == 0 && len(f.taken) > source.MaxRowBytes:
		return csv.ErrQuote
	}
	for ; f.line < last; f.line++ {
		if _, err := f.next(); err != nil && !errors.Is(err, source.ErrLongRow) {
			return err
		}
	}
	f.taken = f.taken[:min(len(f.taken), keptBytes)]
	return source.ErrLongRow
}

// giveBack keeps the first bytes of the row, which are no line or one, and has the rest read again.
func (f *feed) giveBack(keep int) {
	if keep < len(f.taken) {
		f.again = slices.Concat(f.taken[keep:], f.again)
	}
	f.taken, f.line = f.taken[:keep], f.first-1+min(keep, 1)
}
