package table

import (
	"bufio"
	"errors"
	"io"
)

// lastLineOfRow follows the quotes of a CSV row that is too long to hold, from its first line, and returns the
// line that it ends on. That is 0 if a quote is never closed, or breaks the rules.
func lastLineOfRow(text content, first int, separator rune) (int, error) {
	const (
		cellStart = iota
		unquoted
		quoted
		afterQuote
	)
	r, err := text()
	if err != nil {
		return 0, err
	}
	in, state, line := bufio.NewReaderSize(r, 64<<10), cellStart, 1
	for {
		c, err := in.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && state == quoted:
			return 0, nil
		case errors.Is(err, io.EOF):
			return line, nil
		case err != nil:
			return 0, err
		case c == '\n':
			if line >= first && state != quoted {
				return line, nil
			}
			line++
		case line < first:
		case state == quoted:
			if c == '"' {
				state = afterQuote
			}
		case rune(c) == separator:
			state = cellStart
		case c == '"' && state != unquoted:
			state = quoted
		case state == afterQuote:
			return 0, nil
		case c != ' ' || separator == '\t':
			state = unquoted
		}
	}
}
