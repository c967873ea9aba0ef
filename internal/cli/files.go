package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"opine/internal/source/export"
)

// shownRejects is how many bad rows are named. The rest are in the rejects file.
const shownRejects = 20

// exported is a file of reviews. Its path is empty unless it is on disk.
type exported struct {
	name, path string
	*export.File
}

// fileRows reads the rows of a command's files, and accounts for each: rows = accepted + rejected.
type fileRows struct {
	stderr  io.Writer
	inputs  []exported
	files   []input
	rejects rejects

	accepted, rejected int
	// deletes are among the accepted.
	deletes int
	// unknown counts the ratings and times that could not be read, by cause.
	unknown  map[string]*remark
	repeated remark
}

// remark counts the accepted rows that one warning is about, and keeps the first as an example.
type remark struct {
	count   int
	example string
}

func (r *remark) add(in exported, row *export.Row, value string) {
	r.count++
	if r.count == 1 {
		r.example = in.name + " " + row.Place()
		if value != "" {
			r.example += fmt.Sprintf(", %q", printable(value, 60))
		}
	}
}

// openFiles opens every file and prints its mapping before any row is used, so that a wrong name or
// a missing flag stops the command with nothing half done. With live, a pipe of messages is not waited for.
func (a *app) openFiles(cmd *cobra.Command, flags *fileFlags, paths []string, live bool) (*fileRows, error) {
	if err := flags.check(); err != nil {
		return nil, err
	}
	files, err := openInputs(paths)
	if err != nil {
		return nil, err
	}
	r := &fileRows{stderr: a.stderr, files: files, rejects: rejects{path: flags.rejects}}
	for i, file := range files {
		err := r.open(cmd.Context(), flags, file, live && !flags.given())
		if noText, ok := errors.AsType[export.NoTextError](err); ok {
			err = fmt.Errorf("%w\nTry: %s %s --text-column %s",
				err, cmd.CommandPath(), export.Quoted(paths[i]), cmp.Or(noText.Likeliest, "NAME"))
		}
		if err != nil {
			r.close()
			return nil, err
		}
	}
	return r, nil
}

func (r *fileRows) open(ctx context.Context, flags *fileFlags, file input, live bool) error {
	in := exported{name: file.name}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if target, err := os.Stat(flags.rejects); err == nil && os.SameFile(info, target) {
		return misusef("--rejects would overwrite %s", in.name)
	}
	if info.Mode().IsRegular() && file.File != os.Stdin {
		in.path = file.name
	}
	if live && !info.Mode().IsRegular() && !info.IsDir() {
		in.File, err = export.OpenLive(ctx, file.name, file.File)
	} else {
		in.File, err = export.Open(ctx, file.name, file.File, flags.options)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	r.inputs = append(r.inputs, in)
	if in.Len() < 0 {
		return nil
	}
	fmt.Fprintf(r.stderr, "%s: %s, %s\n", in.name, in.Format(), counted(in.Len(), "row"))
	table := newTable(r.stderr)
	for _, choice := range in.Choices() {
		fmt.Fprintf(table, "  %s\t%s\n", printable(choice.Field, 40), choice.From)
	}
	for _, note := range in.Notes() {
		fmt.Fprintf(table, "  %s\n", note)
	}
	return table.Flush()
}

// checkIDs fails if publishing the files would make different reviews replace each other.
func (r *fileRows) checkIDs() error {
	var files []*export.File
	for _, in := range r.inputs {
		files = append(files, in.File)
	}
	err := export.CheckIDs(files)
	if clash, ok := errors.AsType[export.Clash](err); ok {
		return fmt.Errorf("%s line %d: %w", r.inputs[clash.File].name, clash.Line, err)
	}
	return err
}

// openMessages reads JSON lines that opine made itself, and prints no mapping.
func (a *app) openMessages(ctx context.Context, name string, lines []byte) (*fileRows, error) {
	file, err := export.Open(ctx, name, bytes.NewReader(lines), export.Options{})
	if err != nil {
		return nil, err
	}
	return &fileRows{stderr: a.stderr, inputs: []exported{{name: name, File: file}}}, nil
}

func (r *fileRows) close() {
	for _, in := range r.inputs {
		in.Close()
	}
	closeInputs(r.files)
}

// total returns the number of rows, or -1 if that is not known.
func (r *fileRows) total() (n int64) {
	for _, in := range r.inputs {
		if in.Len() < 0 {
			return -1
		}
		n += int64(in.Len())
	}
	return n
}

// each calls use for every row, also for one with an error. use can reject a row by setting its Err.
func (r *fileRows) each(ctx context.Context, use func(*export.Row) error) (err error) {
	defer func() { err = errors.Join(err, r.rejects.close()) }()
	var row export.Row // One for all, since use puts it on the heap.
	for _, in := range r.inputs {
		for row, err = range in.Rows() {
			if err != nil {
				return fmt.Errorf("%s: %w", in.name, err)
			}
			if err := errors.Join(ctx.Err(), use(&row)); err != nil {
				return err
			}
			if err := r.count(in, &row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *fileRows) count(in exported, row *export.Row) error {
	if row.Err != nil {
		r.rejected++
		if r.rejected <= shownRejects {
			fmt.Fprintf(r.stderr, "%s %s: %v\n", in.name, row.Place(), row.Err)
		}
		return r.rejects.add(in, row)
	}
	r.accepted++
	if row.Deleted {
		r.deletes++
	}
	if row.Repeated {
		r.repeated.add(in, row, row.ID)
	}
	for _, cause := range row.Unknown {
		if r.unknown == nil {
			r.unknown = map[string]*remark{}
		}
		if r.unknown[cause.Error()] == nil {
			r.unknown[cause.Error()] = &remark{}
		}
		field, _ := errors.AsType[export.FieldError](cause)
		r.unknown[cause.Error()].add(in, row, field.Value)
	}
	return nil
}

// published says what the accepted rows are, like "3 reviews and 1 delete".
func (r *fileRows) published() string {
	if r.deletes == 0 {
		return counted(r.accepted, "review")
	}
	return counted(r.accepted-r.deletes, "review") + " and " + counted(r.deletes, "delete")
}

// counts are the figures that --json prints.
func (r *fileRows) counts() map[string]any {
	unknown := 0
	for _, cause := range r.unknown {
		unknown += cause.count
	}
	counts := map[string]any{
		"read": r.accepted + r.rejected, "published": r.accepted, "rejected": r.rejected,
		"repeated_ids": r.repeated.count, "unknown_fields": unknown, "deletes": r.deletes,
	}
	if r.rejected > 0 && !r.rejects.unsaved {
		counts["rejects_file"] = r.rejects.path
	}
	return counts
}

// finish reports repeated ids and the fields that were left unknown, and fails if any row was rejected.
func (r *fileRows) finish() error {
	for _, cause := range slices.Sorted(maps.Keys(r.unknown)) {
		fmt.Fprintf(r.stderr, "Warning: a field was left unknown in %s (first: %s): %s\n",
			counted(r.unknown[cause].count, "review"), r.unknown[cause].example, cause)
	}
	if r.repeated.count > 0 {
		fmt.Fprintf(r.stderr,
			"Warning: an id is repeated in %s (first: %s). Of the rows with one id only the latest counts; "+
				"if they are different reviews, try --id-column none --link-column none\n",
			counted(r.repeated.count, "row"), r.repeated.example)
	}
	switch {
	case r.rejected == 0:
		return nil
	case r.accepted == 0:
		return fmt.Errorf("none of %s could be read%s", counted(r.rejected, "row"), r.rejects.whereabouts())
	default:
		return fmt.Errorf("%d of %s could not be read, and the rest went through%s",
			r.rejected, counted(r.accepted+r.rejected, "row"), r.rejects.whereabouts())
	}
}
