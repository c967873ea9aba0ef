// Package field reads dates and ratings as people and their tools write them.
//
// [Dates.Parse] and [Scale.Parse] read one value. What one value cannot tell, whether the day or
// the month comes first and what a rating is out of, [DateColumn] and [RatingColumn] decide from
// all of them. No error quotes its value, so errors can be logged, and counted by cause.
package field

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// maxValueBytes is more than any date or rating takes, prefix and all.
const maxValueBytes = 200

// Blank reports whether s is empty, or is how a tool writes a missing value.
func Blank(s string) bool {
	s = strings.TrimSpace(s)
	if len(s) > len("undefined") {
		return false
	}
	switch strings.ToLower(s) {
	case "", "-", "--", "–", "—", "null", "nil", "none", "nan", "nat", "na", "n/a", "#n/a", "<na>", `\n`, "undefined":
		return true
	}
	return false
}

// narrow trims a value, and folds the wide digits of East Asian keyboards.
func narrow(s string) string {
	s = strings.TrimSpace(s)
	if utf8.RuneCountInString(s) == len(s) || len(s) > maxValueBytes {
		return s
	}
	return width.Fold.String(s)
}

// token is a run of digits or of letters.
type token struct {
	// text is in lower case.
	text string
	// gap is what stands between the token and the one before it.
	gap     string
	numeric bool
	// value is that of the first nine digits.
	value int
}

// tokenise appends the tokens of s to into.
func tokenise(into []token, s string) []token {
	s = strings.ToLower(s)
	for at, end := 0, 0; at < len(s); {
		t, start := token{}, at
		for ; at < len(s) && isDigit(s[at]); at++ {
			t.numeric = true
			if at-start < 9 {
				t.value = t.value*10 + int(s[at]-'0')
			}
		}
		for !t.numeric && at < len(s) {
			r, size := utf8.DecodeRuneInString(s[at:])
			if !unicode.IsLetter(r) {
				break
			}
			at += size
		}
		if at == start {
			_, size := utf8.DecodeRuneInString(s[at:])
			at += size
			continue
		}
		t.text, t.gap, end = s[start:at], s[end:start], at
		into = append(into, t)
	}
	return into
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// numbered maps each word to the number of its group, from 1.
func numbered(groups ...string) map[string]int {
	numbers := map[string]int{}
	for i, group := range groups {
		for word := range strings.FieldsSeq(group) {
			numbers[word] = i + 1
		}
	}
	return numbers
}
