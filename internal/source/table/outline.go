package table

import (
	"bufio"
	"errors"
	"io"

	"opine/internal/source"
)

// outline returns the first values of a JSON file with only the first item of each list within them, and only
// the start of each string. That is small enough to look for the list of rows in, wherever in the file it is.
func outline(text content) ([]byte, error) {
	const stringBytes = 200
	r, err := text()
	if err != nil {
		return nil, err
	}
	var kept, open []byte
	var quoted, escaped bool
	// cutAt is the depth of the list whose further items are being left out, or 0.
	var cutAt, length, values int
	for in := bufio.NewReaderSize(r, 64<<10); values < valuesLookedAt && len(kept)+len(open) < source.MaxRowBytes; {
		c, err := in.ReadByte()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, brokenOff(1, err)
		}
		keep := true
		switch {
		case quoted && (escaped || c != '"'):
			if !escaped { // So a backslash and what it escapes are kept or left out together.
				length++
			}
			escaped, keep = !escaped && c == '\\', length <= stringBytes
		case c == '"':
			quoted, length = !quoted, 0
		case c == '{' || c == '[':
			open = append(open, c)
		case len(open) == 0:
		case c == '}' || c == ']':
			if cutAt == len(open) {
				cutAt = 0
			}
			if open = open[:len(open)-1]; len(open) == 0 {
				values++
			}
		case c == ',' && string(open) == "[":
			values++
		case c == ',' && cutAt == 0 && open[len(open)-1] == '[':
			cutAt = len(open)
		}
		if keep && cutAt == 0 {
			kept = append(kept, c)
		}
	}
	return kept, nil
}
