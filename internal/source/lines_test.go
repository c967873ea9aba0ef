package source

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesAreTheSameHoweverTheyArrive(t *testing.T) {
	// Searching these again after each of their bytes would take hours.
	long, returns := strings.Repeat("x", 2<<20), strings.Repeat("\r", 2<<20)
	for text, want := range map[string][]string{
		"a\r\nb\rc\n\nd":      {"a", "b\rc", "", "d"},
		"a\r\rb\r\nc\nd\r":    {"a", "", "b", "c", "d"},
		long:                  {long},
		"a\n" + long + "\n":   {"a", long},
		"a" + returns + "\nb": {"a", "b"},
	} {
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			var got []string
			lines := NewLineReader(r)
			line, err := lines.Next()
			for ; err == nil; line, err = lines.Next() {
				got = append(got, string(line))
			}
			if !errors.Is(err, io.EOF) || fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
				t.Errorf("%.20q gave %.20q, %v", text, got, err)
			}
		}
	}
}
