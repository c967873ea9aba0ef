package table

import (
	"bufio"
	"errors"
	"io"

	"github.com/tidwall/gjson"
)

// valuesLookedAt is how many of a file's values, and of the items of each list, may show where its rows are.
const valuesLookedAt = 100

// firstValues returns the first values of a JSON file that starts with head, perhaps cut short.
func firstValues(text content, head []byte) (values []gjson.Result, err error) {
	if values = valuesIn(head, valuesLookedAt); len(head) == headBytes && len(values) < valuesLookedAt {
		head, err = outline(text)
		values = valuesIn(head, valuesLookedAt)
	}
	if pages := itemsOf(values); len(pages) > 0 && isPage(values[0]) {
		values = pages
	}
	return values, err
}

// valuesIn returns the first values of some JSON, or the first items of its list.
func valuesIn(head []byte, most int) (values []gjson.Result) {
	collect := func(value gjson.Result) bool {
		values = append(values, value)
		return len(values) < most
	}
	if arrayStart.Match(head) {
		gjson.ParseBytes(head).ForEach(func(_, value gjson.Result) bool { return collect(value) })
	} else {
		gjson.ForEachLine(string(head), collect)
	}
	return values
}

// outline returns the first values of a JSON file with only the first items of each list within them, and only
// the start of each string. That is small enough to look for the list of rows in, wherever in the file it is.
func outline(text content) ([]byte, error) {
	const stringBytes = 200
	r, err := text()
	if err != nil {
		return nil, err
	}
	var kept, open []byte
	var items []int // Of each that is open.
	var quoted, escaped bool
	// cutAt is the depth of the list whose further items are being left out, or 0.
	var cutAt, length, values int
	for in := bufio.NewReaderSize(r, 64<<10); values < valuesLookedAt && len(kept)+8*len(open) < MaxRowBytes; {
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
			open, items = append(open, c), append(items, 0)
		case len(open) == 0:
		case c == '}' || c == ']':
			if cutAt == len(open) {
				cutAt = 0
			}
			if open, items = open[:len(open)-1], items[:len(open)-1]; len(open) == 0 {
				values++
			}
		case c == ',' && string(open) == "[":
			values++
		case c == ',' && cutAt == 0 && open[len(open)-1] == '[':
			if items[len(open)-1]++; items[len(open)-1] == valuesLookedAt/len(open) {
				cutAt = len(open)
			}
		}
		if keep && cutAt == 0 {
			kept = append(kept, c)
		}
	}
	return kept, nil
}
