// Package export reads reviews from files as review sites, shops and survey tools export them.
//
// [Open] chooses the columns, and reads the file once for what only all of it can tell.
// [File.Rows] then streams the reviews, each with an id that a later export gives it too.
package export

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"golang.org/x/text/transform"

	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/field"
	"opine/internal/source/table"
	"opine/internal/text"
)

// Options override what Open would work out. The zero value reads most exports.
type Options struct {
	Table table.Options
	// Columns gives roles to columns, by name or by number from 1. "none" leaves a role without one.
	// Several texts are joined. Of several for another role the first with a value counts, or they are a year,
	// a month and a day.
	Columns map[Role][]string
	// Keep names further columns to keep as attributes, as COLUMN or NAME=COLUMN. "*" is all that are not used.
	Keep []string
	// Product and Source are given to every review.
	Product, Source string
	// IDPrefix goes before the file's own ids.
	IDPrefix  string
	RatingMax float64
	DateOrder field.Order
	// ExportedAt is what "3 weeks ago" counts back from.
	ExportedAt time.Time
	// CurrentAt is a time at which the file's reviews were as it has them, if the user gives one.
	CurrentAt time.Time
	// Zone is that of the times that name none. It is UTC if nil.
	Zone *time.Location
}

// File is an open export.
type File struct {
	options Options
	table   *table.Table
	columns []*column
	mapping mapping
	habits  map[string]*habits
	rows    int
	// firstWhole and lastWhole are the lines between which the reviews stand.
	firstWhole, lastWhole int
	// checksum is of all the rows, and tells this file from others.
	checksum uint32
	// allDates are those of every source, and daysOnly is set if no time of writing is past midnight.
	allDates field.DateColumn
	daysOnly bool
	// replyDates tell their own order where the times of writing have none.
	replyDates field.DateColumn
	// formers are the other ways in which release 0.1.0 may have read the file, and isFormer is set on each.
	formers  []*File
	isFormer bool
	// hasFormerIDs is set if release 0.1.0 may have given rows other ids, and idWasDropped if that was because it
	// took the id column for row numbers.
	hasFormerIDs, idWasDropped bool
	// others are the further sheets of a workbook that hold reviews. Each is read like a file of its own.
	others []*File
	// live is the stream of messages, for a File that is read as they arrive.
	live io.Reader
}

// Row is one review of a file.
type Row struct {
	source.Message
	Line int
	// Sheet is the one that Line is in, where several of a workbook's are read.
	Sheet string
	// Repeated is set where an earlier row has the same id or link, so that only one of them counts.
	Repeated bool
	// Err says why the row could not be read. The rows after it still can be.
	Err error

	cells table.Row
}

// Open prepares to read a file. It fails on what no row could be read right without, such as a
// column for the text, or the order of day and month. The caller closes file after the File.
func Open(ctx context.Context, name string, file io.Reader, options Options) (*File, error) {
	options.Table.Names = familiarity
	t, err := table.Open(ctx, name, file, options.Table)
	if err != nil {
		return nil, err
	}
	f := &File{options: options, table: t}
	for _, step := range []func() error{f.prepare, f.addSheets, f.settleHabits, f.checkIDsAcrossSheets} {
		if err := step(); err != nil {
			return nil, errors.Join(err, t.Close())
		}
	}
	return f, nil
}

// prepare chooses the columns and surveys the rows.
func (f *File) prepare() (err error) {
	f.habits = map[string]*habits{}
	if f.columns, err = columnsOf(f.table, true); err != nil {
		return err
	}
	byName := releasedChoices(f.table, f.columns, f.options)
	formers := f.formerReadings(byName)
	for _, column := range f.columns {
		column.widenSample()
	}
	c, err := newChooser(f.table, f.columns, f.options)
	if err == nil {
		err = c.chooseAll()
	}
	if err != nil {
		return err
	}
	// In opine's own messages each field is what its name says, unless another column holds a part of the review.
	if byName[0].m.own && !slices.ContainsFunc(parts(append(c.m.identifying(), c.m.translation)...),
		func(column *column) bool { return !byName[0].taken[column] }) {
		c = byName[0]
	}
	c.chooseFacts()
	if slices.Contains(f.options.Keep, "*") {
		c.keepRest()
	}
	f.mapping = c.m
	f.keepFormers(formers)
	for _, c := range f.columns {
		c.cells, c.values = nil, nil
	}
	return f.survey()
}

// columnsOf is readColumns. It adds a text to a file of deletes, which needs none, and to one without columns,
// in which each row has its own fault.
func columnsOf(t *table.Table, whole bool) ([]*column, error) {
	columns, err := readColumns(t, whole)
	isDeleted := func(c *column) bool { return c.hasRole(deleted) }
	saysMore := func(c *column) bool { return !isDeleted(c) && !c.hasRole(ID) && !c.isAsOf() }
	if len(columns) == 0 || slices.ContainsFunc(columns, isDeleted) && !slices.ContainsFunc(columns, saysMore) {
		columns = append(columns, noColumn(columns))
	}
	return columns, err
}

// OpenLive is Open for a pipe whose writer may wait for answers. If it starts with one of opine's
// own messages, each line is read as it arrives, as from a topic. Anything else is read to its end first.
func OpenLive(ctx context.Context, name string, pipe io.Reader) (*File, error) {
	buffered := bufio.NewReaderSize(pipe, 1<<20)
	first, err := buffered.ReadSlice('\n')
	first = bytes.Clone(first)
	pipe = io.MultiReader(bytes.NewReader(first), buffered)
	if message, parseErr := source.Parse(first); err == nil && parseErr == nil && message.Unknown == nil {
		if f, err := Open(ctx, name, bytes.NewReader(first), Options{}); err == nil && f.mapping.own {
			f.live = pipe
			return f, nil
		}
	}
	return Open(ctx, name, pipe, Options{})
}

// Close removes the temporary files.
func (f *File) Close() error { return f.table.Close() }

// Len returns the number of rows, good and bad, or -1 for a live stream.
func (f *File) Len() int {
	if f.live != nil {
		return -1
	}
	rows := 0
	for _, sheet := range f.sheets() {
		rows += sheet.rows
	}
	return rows
}

// Rows streams the reviews. An error beside the row ends it.
func (f *File) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for _, sheet := range f.sheets() {
			name := ""
			if f.others != nil {
				name = sheet.table.Sheet
			}
			if !sheet.yieldRows(name, yield) {
				return
			}
		}
	}
}

// yieldRows streams the reviews of one sheet, and reports whether more are wanted.
func (f *File) yieldRows(sheet string, yield func(Row, error) bool) bool {
	origin := f.origin()
	formers, err := f.openFormers()
	if err != nil {
		yield(Row{}, err)
		return false
	}
	defer formers.close()
	ids := newIdentifier()
	for cells, err := range f.cells() {
		if err != nil {
			yield(Row{}, err)
			return false
		}
		earlier := formers.readingsOf(cells)
		if f.isNoReview(cells) {
			continue
		}
		row := f.readRow(ids, cells)
		row.Sheet = sheet
		if row.Err == nil {
			f.finish(&row, formers, earlier)
			origin.Row++
			origin.IDKind, origin.Nth, origin.Aliases = row.Origin.IDKind, row.Origin.Nth, row.Origin.Aliases
			origin.FormerID, origin.Misread = row.Origin.FormerID, row.Origin.Misread
			row.Origin = origin
		}
		if !yield(row, nil) {
			return false
		}
	}
	return true
}

// readRow returns a row with its id, and with its words as the file has them.
func (f *File) readRow(ids *identifier, cells table.Row) Row {
	row := Row{Line: cells.Line, Err: cells.Err, cells: cells}
	var clues clues
	switch {
	case row.Err != nil:
	case f.live != nil:
		row.Message, row.Err = source.Parse(cells.Raw)
		clues.Attributes = row.Attributes
	default:
		clues, row.Err = f.read(&row, f.habitsOf(f.mapping.source.of(cells)))
	}
	if row.Err == nil {
		row.Err = cmp.Or(source.CheckLimits(row.Review), record.CheckText(row.Review))
	}
	if row.Err == nil && row.Deleted && row.ID == "" {
		row.Err = errors.New("a delete needs an id")
	}
	if row.Err == nil {
		f.identify(ids, &row, clues)
	}
	return row
}

// finish adds what plays no part in an id, and names the earlier readings of the row.
func (f *File) finish(row *Row, formers formers, earlier []Row) {
	if row.Deleted {
		return
	}
	asRead := *row
	f.dropMidnight(row)
	f.tidy(row)
	tidied := row.Text != asRead.Text || row.Title != asRead.Title
	if len(formers) == 0 && tidied {
		earlier = []Row{asRead}
	}
	if f.live == nil {
		f.readFacts(row)
	}
	formers.link(row, earlier)
	if tidied { // A translation adds to it.
		row.Err = record.CheckText(row.Review)
	}
}

func (f *File) cells() iter.Seq2[table.Row, error] {
	if f.live == nil {
		return f.table.Rows()
	}
	return table.Lines(text.NewReader(f.live, transform.Nop))
}

// Place says where the row is, like "line 7".
func (r Row) Place() string {
	if r.Sheet != "" {
		return fmt.Sprintf("sheet %q line %d", r.Sheet, r.Line)
	}
	return fmt.Sprint("line ", r.Line)
}

// Spelling returns the row as the file has it, or its cells with tabs between.
// It is valid only until the next row is read.
func (r Row) Spelling() string {
	var joined []byte
	for i, cell := range r.cells.Cells {
		if i > 0 {
			joined = append(joined, '\t')
		}
		joined = append(joined, cell...)
	}
	return cmp.Or(string(r.cells.Raw), string(joined))
}
