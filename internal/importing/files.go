// Package importing takes reviews from files to a topic, for the command line and the Imports page alike.
package importing

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"opine/internal/manual"
	"opine/internal/source/export"
	"opine/internal/text"
)

// shownRejects is how many bad rows are named. The rest are in the rejects file.
const shownRejects = 20

// File is an open file of reviews. Its Path is empty unless it is on disk.
type File struct {
	Name, Path string
	*export.File
	// layout is set for an upload, whose choices are remembered by it.
	layout []uint32
}

// Files reads the rows of some files, and accounts for each: rows = accepted + rejected.
type Files struct {
	// warnings is told of bad rows, and of fields that were left unknown.
	warnings io.Writer
	inputs   []File
	onClose  func()
	rejects  rejects

	// imports are those that have been sent, and sent counts their messages.
	imports []string
	sent    int

	accepted, rejected int
	// deletes are among the accepted.
	deletes int
	// unknown counts the ratings and times that could not be read, by cause.
	unknown  map[string]*remark
	repeated remark
	// unread counts the reviews that a model of English would turn away.
	unread text.Unread
}

// remark counts the accepted rows that one warning is about, and keeps the first as an example.
type remark struct {
	count   int
	example string
}

func (r *remark) add(in File, row *export.Row, value string) {
	r.count++
	if r.count == 1 {
		r.example = in.Name + " " + row.Place()
		if value != "" {
			r.example += fmt.Sprintf(", %q", text.Printable(value, 60))
		}
	}
}

// NewFiles returns no files yet. Bad rows go to the file rejectsPath, or if that is empty, beside their own file.
func NewFiles(warnings io.Writer, rejectsPath string) *Files {
	return &Files{warnings: warnings, rejects: rejects{path: rejectsPath}}
}

// Add takes a file, to be read after the others and closed with them.
func (f *Files) Add(file File) { f.inputs = append(f.inputs, file) }

// OnClose sets what Close calls last, to close what the files are read from.
func (f *Files) OnClose(closeSources func()) { f.onClose = closeSources }

// Accepted returns how many of the rows so far were good.
func (f *Files) Accepted() int { return f.accepted }

// CheckIDs fails if publishing the files would make different reviews replace each other.
func (f *Files) CheckIDs() error {
	var files []*export.File
	for _, in := range f.inputs {
		files = append(files, in.File)
	}
	err := export.CheckIDs(files)
	if clash, ok := errors.AsType[export.Clash](err); ok {
		return fmt.Errorf("%s line %d: %w", f.inputs[clash.File].Name, clash.Line, err)
	}
	return err
}

// Close closes every file.
func (f *Files) Close() {
	for _, in := range f.inputs {
		in.Close()
	}
	if f.onClose != nil {
		f.onClose()
	}
}

// Total returns the number of rows, or -1 if that is not known.
func (f *Files) Total() (n int64) {
	for _, in := range f.inputs {
		if in.Len() < 0 {
			return -1
		}
		n += int64(in.Len())
	}
	return n
}

// Each calls use for every row, also for one with an error. use can reject a row by setting its Err.
func (f *Files) Each(ctx context.Context, use func(*export.Row) error) (err error) {
	defer func() { err = errors.Join(err, f.rejects.close()) }()
	for _, in := range f.inputs {
		if err := f.eachOf(ctx, in, use); err != nil {
			return err
		}
	}
	return nil
}

func (f *Files) eachOf(ctx context.Context, in File, use func(*export.Row) error) (err error) {
	var row export.Row // One for all, since use puts it on the heap.
	for row, err = range in.Rows() {
		if err != nil {
			return fmt.Errorf("%s: %w", in.Name, err)
		}
		if err := errors.Join(ctx.Err(), use(&row)); err != nil {
			return err
		}
		if err := f.count(in, &row); err != nil {
			return err
		}
	}
	return nil
}

func (f *Files) count(in File, row *export.Row) error {
	if row.Err != nil {
		f.rejected++
		if f.rejected <= shownRejects {
			fmt.Fprintf(f.warnings, "%s %s: %v\n", in.Name, row.Place(), row.Err)
		}
		return f.rejects.add(in, row)
	}
	f.accepted++
	if row.Deleted {
		f.deletes++
	} else {
		f.checkLanguage(row.Review)
	}
	if row.Repeated {
		f.repeated.add(in, row, row.ID)
	}
	for _, cause := range row.Unknown {
		if f.unknown == nil {
			f.unknown = map[string]*remark{}
		}
		if f.unknown[cause.Error()] == nil {
			f.unknown[cause.Error()] = &remark{}
		}
		field, _ := errors.AsType[export.FieldError](cause)
		f.unknown[cause.Error()].add(in, row, field.Value)
	}
	return nil
}

// Published says what the accepted rows are, like "3 reviews and 1 delete".
func (f *Files) Published() string {
	if f.deletes == 0 {
		return text.Counted(f.accepted, "review")
	}
	return text.Counted(f.accepted-f.deletes, "review") + " and " + text.Counted(f.deletes, "delete")
}

// Counts are the figures that --json prints.
func (f *Files) Counts() map[string]any {
	unknown := 0
	for _, cause := range f.unknown {
		unknown += cause.count
	}
	counts := map[string]any{
		"read": f.accepted + f.rejected, "published": f.accepted, "rejected": f.rejected,
		"repeated_ids": f.repeated.count, "unknown_fields": unknown, "deletes": f.deletes,
	}
	if f.rejected > 0 && !f.rejects.unsaved {
		counts["rejects_file"] = f.rejects.path
	}
	return counts
}

// remarks tells of repeated ids, and of the fields that were left unknown.
func (f *Files) remarks() (remarks []string) {
	for _, cause := range slices.Sorted(maps.Keys(f.unknown)) {
		remarks = append(remarks, fmt.Sprintf("a field was left unknown in %s (first: %s): %s",
			text.Counted(f.unknown[cause].count, "review"), f.unknown[cause].example, cause))
	}
	if f.repeated.count > 0 {
		remarks = append(remarks, fmt.Sprintf(
			"an id is repeated in %s (first: %s). Of the rows with one id only the latest counts; "+
				"if they are different reviews, try --id-column none --link-column none",
			text.Counted(f.repeated.count, "row"), f.repeated.example))
	}
	return remarks
}

// Finish prints the remarks, and fails if any row was rejected.
func (f *Files) Finish() error {
	for _, remark := range f.remarks() {
		fmt.Fprintln(f.warnings, "Warning:", remark)
	}
	switch {
	case f.rejected == 0:
		return nil
	case f.accepted == 0:
		return manual.See(manual.BadRows,
			fmt.Errorf("none of %s could be read%s", text.Counted(f.rejected, "row"), f.rejects.whereabouts()))
	default:
		return manual.See(manual.BadRows, fmt.Errorf("%d of %s could not be read, and the rest went through%s",
			f.rejected, text.Counted(f.accepted+f.rejected, "row"), f.rejects.whereabouts()))
	}
}
