package text

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable keeps users' text from steering a terminal or breaking a table, and cuts it to width.
func Printable(s string, width int) string {
	runes := []rune(strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " "))
	if len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return string(runes)
}

// Cleaned returns a title or a body as a result shows it, without markup.
func Cleaned(s string) string { return compose("", s) }

// Counted returns "1 review" or "2 reviews".
func Counted[N int | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatUint(uint64(n), 10) + " " + noun
}
