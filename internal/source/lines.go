package source

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxRowBytes stops a file without line breaks from filling memory.
const MaxRowBytes = 16 << 20

// ErrLongRow is the fault of a line, or of a row of several, that is past MaxRowBytes.
var ErrLongRow = fmt.Errorf("the row is longer than the limit of %d MiB", MaxRowBytes>>20)

// LineReader splits text into lines, whichever system ended them.
type LineReader struct {
	scanner *bufio.Scanner
	// endings holds the bytes that end a line. The first line decides, so that elsewhere a
	// carriage return within a review stays part of it.
	endings string
	tooLong bool
	// searched is how many bytes of the line are known to hold no ending, and returns how many carriage
	// returns follow them. They keep a long line from being searched again after every read.
	searched, returns int
}

// NewLineReader reads UTF-8.
func NewLineReader(text io.Reader) *LineReader {
	l := &LineReader{scanner: bufio.NewScanner(text)}
	l.scanner.Buffer(make([]byte, 64<<10), 2*MaxRowBytes)
	l.scanner.Split(l.split)
	return l
}

// Next returns a line without its ending, valid until the next call, or io.EOF.
// After ErrLongRow, which comes with no text, reading can go on.
func (l *LineReader) Next() ([]byte, error) {
	if !l.scanner.Scan() {
		return nil, cmp.Or(l.scanner.Err(), io.EOF)
	}
	if l.tooLong || len(l.scanner.Bytes()) > MaxRowBytes {
		l.tooLong = false
		return nil, ErrLongRow
	}
	return bytes.TrimRight(l.scanner.Bytes(), "\r"), nil
}

// ReturnEndsLines reports whether the first line showed that a carriage return alone ends a line.
func (l *LineReader) ReturnEndsLines() bool { return l.endings == "\r\n" }

func (l *LineReader) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end, next := l.findEnding(data, atEOF)
	switch {
	case end >= 0:
		advance, line = next, data[:end]
	case atEOF && len(data) > 0:
		advance, line = len(data), data
	case len(data) > MaxRowBytes+2:
		l.tooLong = true
		advance = len(data) - 1 // The byte that is left keeps the line from vanishing at the end of the file.
	default:
		return 0, nil, nil
	}
	l.searched, l.returns = 0, 0
	return advance, line, nil
}

// findEnding returns where the first line of data ends and where the next starts, or -1 if that takes more data.
func (l *LineReader) findEnding(data []byte, atEOF bool) (end, next int) {
	found := bytes.IndexAny(data[l.searched:], cmp.Or(l.endings, "\r\n"))
	if found < 0 {
		l.searched = len(data)
		return -1, -1
	}
	end = l.searched + found
	l.searched = end
	if l.endings == "" {
		after := bytes.TrimLeft(data[end+l.returns:], "\r")
		l.returns = len(data) - end - len(after)
		switch {
		case bytes.HasPrefix(after, []byte("\n")):
			l.endings, end = "\n", end+l.returns
		case len(after) > 0 || atEOF:
			l.endings = "\r\n"
		}
	}
	switch {
	case data[end] == '\n':
		return end, end + 1
	case l.endings == "" || end+1 == len(data):
		return -1, -1
	case data[end+1] == '\n':
		return end, end + 2
	}
	return end, end + 1
}

// Line is a line of a file that is not blank. Text is valid until the next one is read.
type Line struct {
	Number int
	Text   []byte
}

// Lines streams a file in UTF-8, or in UTF-16 with a byte order mark. An error ends it.
func Lines(file io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines := NewLineReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
		for number := 1; ; number++ {
			text, err := lines.Next()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Line{}, fmt.Errorf("line %d: %w", number, err))
				}
				return
			}
			text = bytes.TrimSpace(text)
			if len(text) > 0 && !yield(Line{Number: number, Text: text}, nil) {
				return
			}
		}
	}
}
