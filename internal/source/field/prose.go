package field

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsProse reports whether a value reads like something that a person wrote: several words, not all of which start
// with a capital. A name, an address, a link or a list of codes does not.
func IsProse(value string) bool {
	const enoughBytes, enoughSigns = 500, 6
	value = value[:min(len(value), enoughBytes)]
	var parts, words, small, signs int
	for part := range strings.FieldsSeq(value) {
		parts++
		word := strings.TrimFunc(part, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if word != "" && !strings.ContainsAny(word, "0123456789/_=@:") {
			words++
			if first, _ := utf8.DecodeRuneInString(word); !unicode.IsUpper(first) {
				small++
			}
		}
	}
	for _, r := range value { // These scripts put no spaces between words.
		if r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			signs++
		}
	}
	isData := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[{")
	return !isData && (signs >= enoughSigns || words >= 3 && words*3 >= parts*2 && small >= 2 && small*3 >= words)
}
