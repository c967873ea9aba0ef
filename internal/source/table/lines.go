package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"opine/internal/manual"
)

// MaxRowBytes stops a file without line breaks from filling memory.
const MaxRowBytes = 16 << 20

// ErrLongRow is the fault of a line, or of a row of several, that is past MaxRowBytes.
var ErrLongRow = manual.See(manual.FileLimits,
	fmt.Errorf("the row is longer than the limit of %d MiB", MaxRowBytes>>20))

// readLine appends the next line to buffer, without its ending. After ErrLongRow, reading can go on.
func readLine(text *bufio.Reader, buffer []byte) ([]byte, error) {
	size := 0
	for {
		part, more, err := text.ReadLine()
		if size += len(part); size <= MaxRowBytes {
			buffer = append(buffer, part...)
		}
		switch {
		case err != nil && (size == 0 || !errors.Is(err, io.EOF)):
			return buffer, err
		case !more && size > MaxRowBytes:
			return buffer[:0], ErrLongRow
		case !more:
			return buffer, nil
		}
	}
}

// Lines streams each line of a text that is not blank, as a row without cells. An error beside the row ends it.
func Lines(text io.Reader) iter.Seq2[Row, error] { return lines(text, bytes.TrimSpace) }

func lines(text io.Reader, trim func([]byte) []byte) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		lines := bufio.NewReaderSize(text, 64<<10)
		var line []byte
		for number := 1; ; number++ {
			var err error
			line, err = readLine(lines, line[:0])
			if err != nil && !errors.Is(err, ErrLongRow) {
				if !errors.Is(err, io.EOF) {
					yield(Row{}, brokenOff(number, err))
				}
				return
			}
			row := Row{Line: number, Raw: trim(line), Err: err}
			if (len(row.Raw) > 0 || err != nil) && !yield(row, nil) {
				return
			}
		}
	}
}

func scanLines(text content, yield func(Row) bool) error {
	r, err := text()
	if err != nil {
		return err
	}
	for row, err := range Lines(r) {
		if err != nil || !yield(row) {
			return err
		}
	}
	return nil
}

func brokenOff(line int, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is cut short at line %d", line)
	}
	return fmt.Errorf("line %d: %w", line, err)
}
