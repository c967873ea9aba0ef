package text

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// passage is a text as the sentence rules see it. No rule looks further than a few words
// from the place that it decides, which keeps splitting linear.
type passage struct {
	s      string
	words  []Span
	inLink []bool // Whether each word is part of an address, a file name or a hashtag.
	// language is a key of grammars, or empty for the English rules.
	language string
}

// sparePassages have been released, and keep their memory for the next text.
var sparePassages = sync.Pool{New: func() any { return new(passage) }}

func newPassage(s, language string) *passage {
	p := sparePassages.Get().(*passage)
	p.s, p.words = s, unglue(s, words1(p.words, s))
	if _, known := grammars[language]; known {
		p.language = language
	}
	p.markLinks()
	return p
}

// release ends the use of a passage.
func (p *passage) release() {
	*p = passage{words: p.words[:0]}
	sparePassages.Put(p)
}

// unglue parts words such as "phoneIt", which an export left where it dropped a line break.
func unglue(s string, words []Span) []Span {
	glue := func(w Span) (at int, glued bool) {
		word := s[w.Start:w.End]
		if isPlainLower(word) {
			return 0, false
		}
		at = strings.IndexFunc(word, unicode.IsUpper)
		return at, at >= 2 && unicode.IsLower(initial(word)) && isOpener(word[at:])
	}
	if !slices.ContainsFunc(words, func(w Span) bool { _, glued := glue(w); return glued }) {
		return words
	}
	parted := make([]Span, 0, len(words)+1)
	for _, w := range words {
		if at, glued := glue(w); glued {
			parted = append(parted, Span{w.Start, w.Start + at})
			w.Start += at
		}
		parted = append(parted, w)
	}
	return parted
}

func (p *passage) markLinks() {
	p.inLink = make([]bool, len(p.words))
	first := 0
	for i := range p.words {
		if p.glued(i) {
			continue
		}
		run := p.s[p.words[first].Start:p.words[i].End]
		if first == i && run[0] != '@' { // One word alone is no link.
			first++
			continue
		}
		link := strings.Contains(run, "://") || strings.Contains(run, "www.") ||
			strings.Contains(run, "@") || run[0] == '#' && unicode.IsLetter(initial(run[1:]))
		for at := i; at >= first; at-- {
			// A name such as "shop.example.com" is known by its end.
			p.inLink[at] = link || at < i && p.word(at) == "." &&
				(isSuffix(p.word(at+1)) || at+2 < i && p.inLink[at+2] && unicode.IsLower(p.initial(at+1)))
		}
		first = i + 1
	}
}

// word returns word i, or "" beyond either end.
func (p *passage) word(i int) string {
	if i < 0 || i >= len(p.words) {
		return ""
	}
	return p.s[p.words[i].Start:p.words[i].End]
}

func (p *passage) initial(i int) rune { return initial(p.word(i)) }

// gap returns the blanks between word i and the next one.
func (p *passage) gap(i int) string { return p.s[p.words[i].End:p.words[i+1].Start] }

// glued reports whether word i touches the next one.
func (p *passage) glued(i int) bool {
	return i >= 0 && i+1 < len(p.words) && p.words[i].End == p.words[i+1].Start
}

func (p *passage) isAny(i int, characters string) bool {
	return p.word(i) != "" && strings.ContainsRune(characters, p.initial(i))
}

func (p *passage) isLetter(i int) bool {
	return utf8.RuneCountInString(p.word(i)) == 1 && unicode.IsLetter(p.initial(i))
}

// capitalAfter reports whether word i has a capital that marks a start. It marks nothing where
// both it and the earlier word are in capitals throughout.
func (p *passage) capitalAfter(earlier, i int) bool {
	return unicode.IsUpper(p.initial(i)) && (!shouted(p.word(earlier)) || !shouted(p.word(i)))
}

// isEmoji reports whether word i is an emoji, or the selector that asks for one in colour.
func (p *passage) isEmoji(i int) bool {
	r := p.initial(i)
	return p.word(i) == "\ufe0f" || r >= 0x1f300 && r <= 0x1faff ||
		r >= 0x2600 && r <= 0x27bf && !p.isAny(i, bullets) || r == '⭐'
}

// smiley returns how many words a face such as ":-)" or an emoji takes from word i on, or 0.
func (p *passage) smiley(i int) int {
	if p.isEmoji(i) {
		return 1
	}
	if eyes := p.word(i); eyes != ":" && eyes != ";" && eyes != "=" || !p.glued(i) {
		return 0
	}
	mouth := i + 1
	if p.word(mouth) == "-" && p.glued(mouth) {
		mouth++
	}
	// "Pros:(light)" and "Grade:D" hold no face.
	if p.isAny(mouth, ")") || (p.isAny(mouth, "(") || p.isLetter(mouth) && p.isAny(mouth, "DPp")) && !p.glued(i-1) {
		return mouth - i + 1
	}
	return 0
}

func shouted(word string) bool {
	return len(word) > 1 && unicode.IsUpper(initial(word)) && !strings.ContainsFunc(word, unicode.IsLower)
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func initial(word string) rune {
	r, _ := utf8.DecodeRuneInString(word)
	return r
}
