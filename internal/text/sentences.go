package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	lineBreaks = "\n\r\v\f\u0085\u2028\u2029"
	bullets    = "•●▪◦‣"
	stops      = ".!?…。！？"
	closers    = `"')]”’»`
)

// Sentences splits s into sentences, which together hold every word of it.
//
// Reviews are not edited prose, so a sentence also ends at a line break or a bullet, before a
// lower-case letter, and where the space is missing ("screen.Awful").
func Sentences(s string) []Span {
	p := passage{s: s, words: Words(s)}
	p.markLinks()
	var sentences []Span
	first := 0
	for i := range p.words {
		if i == len(p.words)-1 || p.endsAfter(first, i) {
			sentences = append(sentences, Span{p.words[first].Start, p.words[i].End})
			first = i + 1
		}
	}
	return p.joinSymbols(sentences)
}

type passage struct {
	s      string
	words  []Span
	inLink []bool // Whether each word is part of a web or mail address.
}

// word returns word i, or "" beyond either end.
func (p passage) word(i int) string {
	if i < 0 || i >= len(p.words) {
		return ""
	}
	return p.s[p.words[i].Start:p.words[i].End]
}

// glued reports whether word i touches the next one.
func (p passage) glued(i int) bool {
	return i >= 0 && i+1 < len(p.words) && p.words[i].End == p.words[i+1].Start
}

func (p passage) isAny(i int, characters string) bool {
	return p.word(i) != "" && strings.ContainsRune(characters, initial(p.word(i)))
}

func (p *passage) markLinks() {
	p.inLink = make([]bool, len(p.words))
	first := 0
	for i := range p.words {
		if p.glued(i) {
			continue
		}
		run := p.s[p.words[first].Start:p.words[i].End]
		link := strings.Contains(run, "://") || strings.Contains(run, "www.") || strings.Contains(run, "@")
		for ; first <= i; first++ {
			p.inLink[first] = link
		}
	}
}

// endsAfter reports whether the sentence that starts at word first ends with word i.
func (p passage) endsAfter(first, i int) bool {
	if strings.ContainsAny(p.s[p.words[i].End:p.words[i+1].Start], lineBreaks) ||
		p.isAny(i+1, bullets) && !p.glued(i) {
		return true
	}
	stop := i
	for stop > max(first, i-3) && p.isAny(stop, closers) && p.glued(stop-1) {
		stop--
	}
	if !p.isAny(stop, stops) || p.word(stop) == "." && p.abbreviated(first, stop) {
		return false
	}
	next := initial(p.word(i + 1))
	if p.glued(i) {
		return p.startsGlued(i, next)
	}
	// `"Wow!" she said` and "good... but slow" go on.
	if stop < i || strings.HasPrefix(p.word(stop), "..") || p.word(stop) == "…" {
		return !unicode.IsLower(next) && !unicode.IsDigit(next)
	}
	return true
}

// startsGlued reports whether a sentence starts right after the stop or closer at i.
func (p passage) startsGlued(i int, next rune) bool {
	switch {
	case p.inLink[i] || !unicode.IsLetter(next):
		return false
	case p.isAny(i, "!?。！？"):
		return true
	default:
		return unicode.IsUpper(next) && p.glued(i-1) && !isSuffix(strings.ToLower(p.word(i+1)))
	}
}

// abbreviated reports whether the full stop at word stop belongs to the word before it.
func (p passage) abbreviated(first, stop int) bool {
	if !p.glued(stop - 1) {
		return false
	}
	before, next := p.word(stop-1), initial(p.word(stop+1))
	if unicode.IsDigit(initial(before)) {
		return stop-1 == first && len(before) <= 2 && unicode.IsDigit(rune(before[len(before)-1])) // "1. Fast"
	}
	if utf8.RuneCountInString(before) == 1 && unicode.IsLetter(initial(before)) {
		if p.glued(stop-2) && p.word(stop-2) == "." { // The end of "a.m." or "U.S."
			return p.glued(stop) && len(p.word(stop+1)) == 1 || !unicode.IsUpper(next)
		}
		return !p.glued(stop-2) && (p.glued(stop) || unicode.IsUpper(initial(before)) && before != "I")
	}
	switch strings.ToLower(before) {
	case "mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "approx", "incl", "esp":
		return true
	case "etc", "inc", "ltd", "co", "corp", "jr", "sr", "ave", "rd", "blvd", "apt", "dept", "min", "mins",
		"hr", "hrs", "sec", "oz", "lb", "lbs", "ft", "sq", "rs", "gen", "ver", "vol", "avg", "misc",
		"jan", "feb", "aug", "sep", "sept", "oct", "nov", "dec":
		return !unicode.IsUpper(next)
	case "no":
		return unicode.IsDigit(next)
	}
	return false
}

// isSuffix reports whether word ends the name of a site or a file, as in "Amazon.COM".
func isSuffix(word string) bool {
	switch word {
	case "com", "net", "org", "edu", "gov", "io", "co", "ca", "uk", "js", "exe", "pdf", "jpg", "png", "mp3", "mp4":
		return true
	}
	return false
}

// joinSymbols joins a stretch without letters or digits, such as ":)", to the sentence
// before it on its line, so that it does not count as a sentence of its own.
func (p passage) joinSymbols(sentences []Span) []Span {
	joined := sentences[:0]
	for _, s := range sentences {
		last := len(joined) - 1
		if last >= 0 && !strings.ContainsFunc(p.s[s.Start:s.End], alphanumeric) &&
			!strings.ContainsAny(p.s[joined[last].End:s.Start], lineBreaks) {
			joined[last].End = s.End
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func initial(word string) rune {
	r, _ := utf8.DecodeRuneInString(word)
	return r
}
