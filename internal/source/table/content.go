package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"opine/internal/text"
)

// The bytes that files start with.
const (
	gzipped     = "\x1f\x8b"
	zipped      = "PK\x03\x04"
	parquetMark = "PAR1"
	oldOffice   = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// headBytes is how much of a text file is looked at to tell its format.
const headBytes = 256 << 10

// content opens a file's bytes, from their start each time.
type content func() (io.Reader, error)

func (c content) head(n int) ([]byte, error) {
	r, err := c()
	var head []byte
	if err == nil {
		head, err = io.ReadAll(io.LimitReader(r, int64(n)))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut short")
	}
	return head, err
}

func (c content) decoded(encoding string) (content, error) {
	_, err := decoder(encoding)
	return func() (io.Reader, error) {
		r, err := c()
		transformer, _ := decoder(encoding) // It was checked above.
		return text.NewReader(bufio.NewReaderSize(r, 64<<10), transformer), err
	}, err
}

// decoder reads the encoding of a name, and passes UTF-8 on as it is.
func decoder(name string) (transform.Transformer, error) {
	if name == "" {
		return transform.Nop, nil
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf(
			"--encoding must be a name such as windows-1252, latin1, macintosh, shift_jis or utf-16le, not %q", name)
	}
	if encoding == unicode.UTF8 { // Its decoder would hide the bytes that are wrong.
		return decoder("")
	}
	return encoding.NewDecoder(), nil
}

// unpack returns the file's content, taken out of gzip, or out of a zip that holds nothing else.
func (t *Table) unpack(ctx context.Context, file io.Reader) (content, error) {
	whole, err := t.randomAccess(ctx, file)
	if err != nil {
		return nil, err
	}
	plain := content(func() (io.Reader, error) { return io.NewSectionReader(whole, 0, whole.Size()), nil })
	start, err := plain.head(len(zipped))
	switch {
	case bytes.HasPrefix(start, []byte(gzipped)):
		return func() (io.Reader, error) { return gzip.NewReader(io.NewSectionReader(whole, 0, whole.Size())) }, nil
	case !bytes.HasPrefix(start, []byte(zipped)):
		return plain, err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return nil, fmt.Errorf("it is cut short or damaged: %w", err)
	}
	files := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return f.FileInfo().IsDir() || strings.HasPrefix(path.Base(f.Name), ".")
	})
	switch {
	case slices.ContainsFunc(files, func(f *zip.File) bool { return strings.HasPrefix(f.Name, "xl/") }):
		return plain, nil
	case len(files) != 1:
		return nil, fmt.Errorf(
			"it is an archive of %d files, and no .xlsx workbook\nTry: unpack it, or save it as .xlsx or CSV",
			len(files))
	}
	return func() (io.Reader, error) { return files[0].Open() }, nil
}

// randomAccess returns what is left of r, from a temporary copy if it is a stream.
func (t *Table) randomAccess(ctx context.Context, r io.Reader) (*io.SectionReader, error) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return nil, errors.New("it is a folder\nTry: name the files in it")
		} else if err != nil || !info.Mode().IsRegular() {
			r = io.MultiReader(r) // A terminal seeks without complaint, and without effect.
		}
	}
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		from, fromErr := file.Seek(0, io.SeekCurrent)
		to, toErr := file.Seek(0, io.SeekEnd)
		return io.NewSectionReader(interruptible{ctx, file}, from, to-from), errors.Join(fromErr, toErr)
	}
	copied, err := scratch()
	if err != nil {
		return nil, err
	}
	t.closers = append(t.closers, copied)
	size, err := io.Copy(copied, r)
	return io.NewSectionReader(interruptible{ctx, copied}, 0, size), err
}

// whole returns the content for a format that is not read from start to end.
func (t *Table) whole(ctx context.Context, c content) (*io.SectionReader, error) {
	r, err := c()
	if err != nil {
		return nil, err
	}
	return t.randomAccess(ctx, r)
}

// scratch returns a temporary file that has no name, so that not even a kill leaves it behind.
func scratch() (*os.File, error) {
	file, err := os.CreateTemp("", "opine-")
	if err != nil {
		return nil, fmt.Errorf("make a temporary file: %w\nTry: set TMPDIR to a folder with room", err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

type interruptible struct {
	ctx  context.Context
	file io.ReaderAt
}

func (i interruptible) ReadAt(p []byte, offset int64) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.file.ReadAt(p, offset)
}
