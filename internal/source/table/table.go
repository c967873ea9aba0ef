// Package table reads a file of any format that holds rows as a header and rows of text:
// CSV and TSV, JSON, Excel, Parquet and plain text, compressed or not.
package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// Format is a kind of file.
type Format string

// The formats. CSV has any separator, and JSON is lines, an array, or an object around an array.
const (
	CSV     Format = "csv"
	JSON    Format = "json"
	Text    Format = "text"
	Excel   Format = "excel"
	Parquet Format = "parquet"
)

// Familiarity is how well a column's name is known.
type Familiarity int

// The degrees of Familiarity. Essential is a name for the column that the file is read for.
const (
	Unfamiliar Familiarity = iota
	Familiar
	Essential
)

// Options say what a file cannot. The zero value reads most files.
type Options struct {
	// Encoding is that of text without a byte order mark, such as windows-1252. It is UTF-8 if empty.
	Encoding string
	// Format is CSV, JSON or Text, for text that would be taken for another of them.
	Format Format
	// Sheet names the sheet of a workbook. By default it is the first with an Essential column.
	Sheet string
	// Names tells the header from a title above it, and a list of rows from others in a JSON
	// document. Without it the shape of the file decides alone.
	Names func(name string) Familiarity
	// ByName keeps a list within a JSON object from being taken for the rows because of what it holds.
	ByName bool
}

// Table is an open file. Its rows can be read any number of times, by one goroutine.
type Table struct {
	Format Format
	// Description says how the file is read, like "CSV with semicolons, header on line 3".
	Description string
	// Header names the columns. A nested field is named by its path, with dots. Without a header in
	// the file the names are "column 1" and so on, or "text" for a single column.
	Header []string
	// Headless is set for a sheet or a CSV file that has no header.
	Headless bool
	// Labels is the second header row of a survey, which words or narrows each question, or nil.
	Labels []string
	// From1904 is set for a workbook that counts its dates in days from 1904, not from 1900.
	From1904 bool
	// Sheet is the name of a workbook's sheet. Unless the options name it, Others has the other sheets
	// that are visible and not empty. They are closed with this one.
	Sheet  string
	Others []*Table
	// Former is the file as release 0.1.0 read it, or nil if that is the same. It took the list of rows by its name,
	// and of a list within a row only the first item. Of a parent it took only the fields before the rows. Unknown
	// names with a space after each comma it took for plain text, and a header's second row for a review.
	Former *Table

	scan    func(yield func(Row) bool) error
	closers []io.Closer
}

// Row is one row that is not blank. Its slices are valid until the next one is read.
type Row struct {
	// Line is where the row starts, from 1. In a workbook or in Parquet it is the row's number.
	Line int
	// Offset is the row's first byte in a JSON document, in which rows may share a line.
	Offset int64
	// Cells are in the order of the header. A row of CSV may have fewer.
	// A workbook's dates are numbers of days, as it stores them.
	Cells []string
	// Stored is nil unless a cell says more or less than the value that the file stores, and then has those
	// values: the result of a formula in place of its text, a workbook's number with all its digits, an INT96
	// time as one in UTC, and an unsigned integer as a signed one.
	Stored []string
	// Raw is the row as a text file spells it.
	Raw []byte
	// Err says why the row could not be read. The rows after it still can be.
	Err error
}

// Cell returns the cell of a column, or "" if the row has none.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// ErrEncoding is the fault of text that is not UTF-8.
var ErrEncoding = errors.New("the text is not UTF-8, so name its encoding, as in --encoding windows-1252")

// Open finds out how to read a file from its content; of its name only the ending counts. What
// cannot be read twice, like a pipe, is first copied to a temporary file. Reading fails once ctx
// is done. The file stays open until the caller closes it, after the table.
func Open(ctx context.Context, name string, file io.Reader, options Options) (*Table, error) {
	if options.Names == nil {
		options.Names = func(string) Familiarity { return Unfamiliar }
	}
	t := &Table{}
	if err := t.open(ctx, strings.TrimSuffix(strings.ToLower(name), ".gz"), file, options); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Table) open(ctx context.Context, name string, file io.Reader, options Options) error {
	content, err := t.unpack(ctx, file)
	if err != nil {
		return err
	}
	start, err := content.head(len(oldOffice))
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(start, []byte(zipped)):
		return t.openExcel(ctx, content, options)
	case bytes.HasPrefix(start, []byte(parquetMark)):
		return t.openParquet(ctx, content)
	case bytes.HasPrefix(start, []byte(oldOffice)):
		return errors.New(
			"it is an old or a password-protected Excel file\nTry: save it as .xlsx without a password, or as CSV")
	}
	text, err := content.decoded(options.Encoding)
	if err != nil {
		return err
	}
	head, err := text.head(headBytes)
	if err != nil {
		return err
	}
	if err := refuseOtherFormats(head, options); err != nil {
		return err
	}
	if options.Format == JSON || options.Format == "" && looksLikeJSON(head) {
		return t.openJSON(text, head, options)
	}
	extension := filepath.Ext(name)
	return t.openText(text, head, options, options.Format == CSV || extension == ".csv" || extension == ".tsv")
}

func refuseOtherFormats(head []byte, options Options) error {
	// Text may hold a stray NUL. Compressed data has one in 256 bytes.
	const strays = 8
	start := bytes.ToLower(bytes.TrimSpace(head[:min(len(head), 100)]))
	zeros := bytes.Count(head, []byte{0})
	switch {
	case options.Format != "":
	case zeros*4 > len(head), bytes.HasPrefix(start, []byte("%pdf")),
		zeros > 0 && !utf8.Valid(head[:len(head)*3/4]) && (zeros > strays || len(head) < strays*256):
		return errors.New("it is not CSV, JSON or text in UTF-8, .xlsx or Parquet, nor one of them in gzip or zip\n" +
			"Try: if it is text in another encoding, name that, as in --encoding utf-16le")
	case bytes.HasPrefix(start, []byte("<?xml")), bytes.HasPrefix(start, []byte("<!doctype")),
		bytes.HasPrefix(start, []byte("<html")):
		return errors.New("it is XML or a web page\nTry: export it as CSV, JSON or .xlsx")
	}
	return nil
}

// Rows streams the rows from the first. An error beside the row ends it.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		more := true
		err := t.scan(func(row Row) bool {
			if row.Err == nil && !utf8.Valid(row.Raw) {
				row.Err = ErrEncoding
			}
			more = yield(row, nil)
			return more
		})
		if err != nil && more {
			yield(Row{}, err)
		}
	}
}

// NeedsEncoding reports whether some of a file cannot be read unless its encoding is named.
func NeedsEncoding(ctx context.Context, name string, file io.Reader) bool {
	t, err := Open(ctx, name, file, Options{})
	if err != nil {
		return true
	}
	defer t.Close()
	for row, err := range t.Rows() {
		if err != nil || errors.Is(row.Err, ErrEncoding) {
			return true
		}
	}
	return false
}

// Close removes the temporary files.
func (t *Table) Close() error {
	var errs []error
	for _, closer := range t.closers {
		errs = append(errs, closer.Close())
	}
	t.closers = nil
	return errors.Join(errs...)
}

// Check reports a wrong option before any file is opened.
func (o Options) Check() error {
	if o.Format != "" && o.Format != CSV && o.Format != JSON && o.Format != Text {
		return fmt.Errorf("--file-format must be csv, json or text, not %q", o.Format)
	}
	_, err := decoder(o.Encoding)
	return err
}
