package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/importing"
	"opine/internal/manual"
	"opine/internal/source/export"
)

// openFiles opens every file and prints its mapping before any row is used, so that a wrong name or
// a missing flag stops the command with nothing half done. With live, a pipe of messages is not waited for.
func (a *app) openFiles(cmd *cobra.Command, flags *fileFlags, paths []string, live bool) (*importing.Files, error) {
	options, err := flags.options()
	if err != nil {
		return nil, err
	}
	inputs, err := openInputs(paths)
	if err != nil {
		return nil, err
	}
	files := importing.NewFiles(a.stderr, flags.rejects)
	files.OnClose(func() { closeInputs(inputs) })
	for i, in := range inputs {
		file, err := openFile(cmd.Context(), in, options, flags.rejects, live && !flags.given())
		if noText, ok := errors.AsType[export.NoTextError](err); ok {
			err = fmt.Errorf("%w\nTry: %s %s --text-column %s",
				err, cmd.CommandPath(), export.Quoted(paths[i]), cmp.Or(noText.Likeliest, "NAME"))
		}
		if err == nil {
			files.Add(file)
			err = a.printMapping(file)
		}
		if err != nil {
			files.Close()
			return nil, manual.See(placeOfFileError(err), err)
		}
	}
	return files, nil
}

func placeOfFileError(err error) manual.Place {
	if errors.As(err, &export.NoTextError{}) || errors.As(err, &export.AmbiguousError{}) {
		return manual.FileColumns
	}
	return manual.FileRefused
}

func openFile(
	ctx context.Context, in input, options export.Options, rejects string, live bool,
) (importing.File, error) {
	file := importing.File{Name: in.name}
	info, err := in.Stat()
	if err != nil {
		return file, err
	}
	if target, err := os.Stat(rejects); err == nil && os.SameFile(info, target) {
		return file, misusef("--rejects would overwrite %s", in.name)
	}
	if info.Mode().IsRegular() && in.File != os.Stdin {
		file.Path = in.name
	}
	if live && !info.Mode().IsRegular() && !info.IsDir() {
		file.File, err = export.OpenLive(ctx, in.name, in.File)
	} else {
		file.File, err = export.Open(ctx, in.name, in.File, options)
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", in.name, err)
	}
	return file, nil
}

func (a *app) printMapping(file importing.File) error {
	if file.Len() < 0 {
		return nil
	}
	fmt.Fprintf(a.stderr, "%s: %s, %s\n", file.Name, file.Format(), counted(file.Len(), "row"))
	table := newTable(a.stderr)
	for _, choice := range file.Choices() {
		fmt.Fprintf(table, "  %s\t%s\n", printable(choice.Field, 40), choice.From)
	}
	for _, note := range file.Notes() {
		fmt.Fprintf(table, "  %s\n", note)
	}
	return table.Flush()
}

// openMessages reads JSON lines that opine made itself, and prints no mapping.
func (a *app) openMessages(ctx context.Context, name string, lines []byte) (*importing.Files, error) {
	file, err := export.Open(ctx, name, bytes.NewReader(lines), export.Options{})
	if err != nil {
		return nil, err
	}
	files := importing.NewFiles(a.stderr, "")
	files.Add(importing.File{Name: name, File: file})
	return files, nil
}
