// Package text cleans a review, splits it into sentences and words, and names aspects.
package text

import (
	"unicode"
	"unicode/utf8"
)

// Span is a stretch of a string in bytes, end exclusive.
type Span struct{ Start, End int }

// WordsBy returns the splitting that a bundle's manifest names as its word rules, or nil for an unknown name.
// It appends the words of s.
//
// A model was trained on its words, so the function behind a name never changes, and stays for as long as
// stored bundles must load. A better splitting gets the next name.
func WordsBy(rules string) func(words []Span, s string) []Span {
	if rules == "opine-words-1" {
		return words1
	}
	return nil
}

// Words splits s by the newest rules, for everything but a model's input.
func Words(s string) []Span { return words1(make([]Span, 0, len(s)/4+1), s) }

// words1 splits s as train/opine_train/network/words.py does. A word is a run of letters, marks and
// digits, with a closing "n't" if it has one, or a run of one other visible character.
func words1(words []Span, s string) []Span {
	for at := 0; at < len(s); {
		// Most words are in ASCII and end at a space.
		plainEnd := at
		for plainEnd < len(s) && plainInWord[s[plainEnd]] {
			plainEnd++
		}
		if plainEnd < len(s) && s[plainEnd] == ' ' {
			if plainEnd > at {
				words = append(words, Span{at, plainEnd})
			}
			at = plainEnd + 1
			continue
		}
		first, size := utf8.DecodeRuneInString(s[at:])
		end := at + size
		switch {
		case inWord(first):
			end = skip(s, end, inWord)
			end += negation(s, end)
		case !blank(first):
			end = skip(s, end, func(r rune) bool { return r == first })
		default:
			at = end
			continue
		}
		words = append(words, Span{at, end})
		at = end
	}
	return words
}

// negation returns the length of the "'t" that ends a word like "wasn't" at end, or 0.
func negation(s string, end int) int {
	apostrophe, size := utf8.DecodeRuneInString(s[end:])
	if apostrophe != '\'' && apostrophe != '’' || s[end-1] != 'n' && s[end-1] != 'N' {
		return 0
	}
	if rest := s[end+size : skip(s, end+size, inWord)]; rest != "t" && rest != "T" {
		return 0
	}
	return size + 1
}

// skip returns the offset of the first character from at on that does not match.
func skip(s string, at int, matches func(rune) bool) int {
	for i, r := range s[at:] {
		if !matches(r) {
			return at + i
		}
	}
	return len(s)
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return plainInWord[r]
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// plainInWord marks the bytes that are an ASCII letter or digit.
var plainInWord = func() (marked [256]bool) {
	for r := range rune(utf8.RuneSelf) {
		marked[r] = alphanumeric(r)
	}
	return marked
}()

// isPlainLower reports whether s has nothing but the letters a to z.
func isPlainLower(s string) bool {
	for i := range len(s) {
		if s[i] < 'a' || s[i] > 'z' {
			return false
		}
	}
	return true
}

func blank(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Z, unicode.Cc, unicode.Cf)
}
