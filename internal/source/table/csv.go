package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

var errQuote = errors.New(`the row has a quote that is not closed, or one within quotes that is not doubled ("")`)

func newCSVReader(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.LazyQuotes = true                    // A cell that is not quoted may have a quote in it, as in: 5" wide.
	r.TrimLeadingSpace = separator != '\t' // It would take tabs for spaces, and empty cells with them.
	return r
}

// scanCSV yields the rows after the first skip lines. One that is quoted wrongly has errQuote.
func scanCSV(text content, separator rune, skip int, yield func(Row) bool) error {
	r, err := text()
	if err != nil {
		return err
	}
	f := &feed{lines: bufio.NewReaderSize(r, 64<<10), skip: skip}
	for rows := newCSVReader(f, separator); ; {
		f.taken = f.taken[:0]
		cells, err := rows.Read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, ErrLongRow):
			cells, err = nil, f.passLongRow(text, separator)
		case err == nil && !isQuotedRightly(cells, f.taken, separator):
			err = errQuote
		}
		if err != nil && !errors.Is(err, errQuote) && !errors.Is(err, ErrLongRow) {
			return brokenOff(f.line, err)
		}
		if !yield(Row{Line: f.first, Cells: cells, Raw: bytes.TrimSuffix(f.taken, []byte("\n")), Err: err}) {
			return nil
		}
	}
}

// isQuotedRightly reports whether each cell with a quote in it is not quoted at all, or has its quotes doubled.
// encoding/csv takes any other too, with whatever follows it.
func isQuotedRightly(cells []string, raw []byte, separator rune) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		if !strings.Contains(cell, `"`) || bytes.Contains(raw, []byte(`"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)) {
			return false
		}
		return strings.ContainsAny(cell, "\n"+string(separator)) || !bytes.Contains(raw, []byte(cell)) ||
			bytes.Contains(raw, []byte(`"`+cell))
	})
}

type scanner func(text content, separator rune, skip int, yield func(Row) bool) error

// scannerFor is for a file of tabs or of one column, whose writers often quote nothing. That is so if each line below
// any title has as many cells, and some have quotes that CSV forbids.
func scannerFor(text content, separator rune) scanner {
	width, even, forbidden := 1, true, false
	// A fault of reading shows again when the rows are read.
	_ = scanUnquoted(text, separator, 0, func(row Row) bool {
		if width == 1 {
			width = len(row.Cells)
		}
		even = len(row.Cells) == width || filled(row.Cells) == 0
		return even
	})
	if even {
		_ = scanCSV(text, separator, 0, func(row Row) bool {
			forbidden = errors.Is(row.Err, errQuote)
			return !forbidden
		})
	}
	if forbidden {
		return scanUnquoted
	}
	return scanCSV
}

// scanUnquoted takes a quote for a character like any other.
func scanUnquoted(text content, separator rune, skip int, yield func(Row) bool) error {
	r, err := text()
	if err != nil {
		return err
	}
	for row, err := range lines(r, func(line []byte) []byte { return line }) {
		row.Cells = strings.Split(string(row.Raw), string(separator))
		if err != nil || row.Line > skip && !yield(row) {
			return err
		}
	}
	return nil
}

// feed hands encoding/csv a line per Read, so that it never reads past the row that it is on. So a row has its
// spelling, and a limit.
type feed struct {
	lines *bufio.Reader
	skip  int
	// line is the number of the last line taken, and first that of the row's first.
	line, first int
	// taken holds the row's lines so far, of which unread is the end.
	taken, unread, buffer []byte
}

func (f *feed) Read(p []byte) (int, error) {
	for len(f.unread) == 0 {
		goesOn := len(f.taken) > 0
		if len(f.taken) > MaxRowBytes {
			return 0, ErrLongRow
		}
		line, err := f.next()
		f.line++
		if !goesOn {
			f.first = f.line
		}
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
	f.buffer, err = readLine(f.lines, f.buffer[:0])
	return f.buffer, err
}

// passLongRow moves past the rest of a row that is over the limit, so that no line within its quotes is taken
// for a row, and keeps only its start. It returns the row's fault.
func (f *feed) passLongRow(text content, separator rune) error {
	const keptBytes = 1000
	last, err := lastLineOfRow(text, f.first, separator)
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
