package source

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLineBytes stops a file without line breaks from filling memory.
const maxLineBytes = 16 << 20

// Line is a line of a file that is not blank. Text is valid until the next one is read.
type Line struct {
	Number int
	Text   []byte
}

// Lines streams a file in UTF-8, or in UTF-16 with a byte order mark. An error ends it.
func Lines(file io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		scanner := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
		scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
		number := 1
		for ; scanner.Scan(); number++ {
			text := bytes.TrimSpace(scanner.Bytes())
			if len(text) > 0 && !yield(Line{Number: number, Text: text}, nil) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Line{}, fmt.Errorf("line %d is longer than the limit of %d MiB", number, maxLineBytes>>20))
		} else if err != nil {
			yield(Line{}, err)
		}
	}
}

// Row is one review of a file.
type Row struct {
	Message
	Line int
	// Err says why the row could not be read. The rows after it still can be.
	Err error
}

// Rows streams the reviews of a JSON lines file. An error beside the row ends it.
//
// A review without an id gets one from its content and from how many identical rows came
// before it. So a file published twice counts once, and two customers who wrote the same stay two.
func Rows(file io.Reader) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		copies := map[[12]byte]int{}
		for line, err := range Lines(file) {
			if err != nil {
				yield(Row{}, err)
				return
			}
			row := Row{Line: line.Number}
			row.Message, row.Err = Parse(line.Text)
			if row.Err == nil && row.ID == "" {
				row.ID, row.Err = deriveID(row.Message, copies)
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

func deriveID(m Message, copies map[[12]byte]int) (string, error) {
	if m.Deleted {
		return "", errors.New("a delete needs an id")
	}
	content, err := json.Marshal([]any{m.Source, m.Product, m.Title, m.Text, m.Rating, m.Time, m.Attributes})
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(content)
	key := [12]byte(sum[:])
	copies[key]++
	return fmt.Sprintf("%s-%d", hex.EncodeToString(key[:]), copies[key]), nil
}
