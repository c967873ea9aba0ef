package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	lineBreaks = "\n\r\v\f\u0085\u2028\u2029"
	bullets    = "•●○▪■◆◦‣►▶➤➢"
	marks      = "!?‼⁉。！？؟।" // Stops that never abbreviate.
	stops      = ".…" + marks
	closers    = `"')]”’»`
)

// Sentences splits s into sentences, which together hold all of it but the blanks between them.
//
// Reviews are not edited prose, so a sentence also ends at a line break or a bullet, before a
// lower-case letter, and where the space or the stop is missing ("screen.Awful", "phoneIt").
// language is a tag such as "de". One without rules of its own gets the English ones.
func Sentences(s, language string) []Span {
	p := newPassage(s, language)
	defer p.release()
	var sentences []Span
	first, worded := 0, false
	for i := 0; i < len(p.words); {
		last, ends := p.decide(first, i)
		worded = worded || alphanumeric(p.initial(i))
		i = last + 1
		if !ends {
			continue
		}
		// A stretch of symbols alone, such as ":)" or "-----", is no sentence. It joins the
		// one before it, or at the start the one after it.
		end := p.words[last].End
		switch {
		case len(sentences) == 0 && (worded || i == len(p.words)):
			sentences = append(sentences, Span{p.words[0].Start, end})
		case worded:
			sentences = append(sentences, Span{p.words[first].Start, end})
		case len(sentences) > 0:
			sentences[len(sentences)-1].End = end
		}
		first, worded = i, false
	}
	return sentences
}

// decide takes word i, and if it is a stop or a smiley, the stops, closers and smileys that trail
// it. It returns the last word taken, and whether the sentence from word first ends there.
func (p *passage) decide(first, i int) (last int, ends bool) {
	if p.runsOn(i) {
		return i, false
	}
	last = i
	stop := p.isAny(i, stops) && (p.word(i) != "." || !p.inLink[i] && !p.abbreviated(first, i))
	smiley := p.smiley(i) > 0
	if stop || smiley {
		last = p.trail(i)
	}
	switch {
	case last == len(p.words)-1:
		return last, true
	case strings.ContainsAny(p.gap(last), lineBreaks):
		return last, !p.wrapped(last)
	case p.isAny(last+1, bullets) && !p.glued(last):
		return last, true
	case p.inLink[last] && p.glued(last) || p.isAny(last+1, ",;"):
		return last, false
	case stop:
		return last, p.endsAtStop(i, last)
	case smiley: // Not in "I ❤️ Paris" or "a lovely 5⭐ Hotel".
		return last, i-first >= 3 && unicode.IsLetter(p.initial(i-1)) && p.capitalAfter(i-1, last+1)
	default:
		return last, p.endsUnmarked(first, i)
	}
}

// runsOn is the quick answer for most words: one space parts them from a word in lower case.
func (p *passage) runsOn(i int) bool {
	w := p.words[i]
	return plainInWord[p.s[w.Start]] && w.End+1 < len(p.s) && p.s[w.End] == ' ' &&
		'a' <= p.s[w.End+1] && p.s[w.End+1] <= 'z'
}

// trail returns the last of the stops, closers and smileys that run on from word i in its line.
func (p *passage) trail(i int) int {
	last := i + max(p.smiley(i), 1) - 1
	for last+1 < len(p.words) && !strings.ContainsAny(p.gap(last), lineBreaks) {
		next := last + 1
		switch {
		case p.smiley(next) > 0:
			last += p.smiley(next)
		case p.closes(next),
			p.isAny(next, stops) && (p.glued(last) || !p.glued(next) || !unicode.IsDigit(p.initial(next+1))):
			last = next
		default:
			return last
		}
	}
	return last
}

// closes reports whether word i ends a quotation or a bracket.
func (p *passage) closes(i int) bool {
	switch p.language {
	case "de": // „So“, and »so«.
		return p.isAny(i, closers+"“«") && p.glued(i-1)
	case "fr": // « So ».
		return p.isAny(i, "»") || p.isAny(i, closers) && p.glued(i-1)
	}
	return p.isAny(i, closers) && p.glued(i-1)
}

// wrapped reports whether the line break after word i only folds a long line.
func (p *passage) wrapped(i int) bool {
	gap := strings.Trim(p.gap(i), " \t")
	return (gap == "\n" || gap == "\r\n") && p.leadsIn(i) && unicode.IsLower(p.initial(i+1))
}

// endsAtStop reports whether a sentence ends with the trail from word stop to word last.
func (p *passage) endsAtStop(stop, last int) bool {
	before, next := stop-1, last+1
	// `good... but slow` and `"Wow!" she said` go on.
	if p.pauses(last) && unicode.In(p.initial(next), unicode.Upper, unicode.Lower, unicode.Digit) &&
		!p.capitalAfter(before, next) {
		return false
	}
	if !p.glued(last) {
		return true
	}
	r := p.initial(next)
	switch {
	case unicode.IsLetter(r):
		return true
	case unicode.IsDigit(r): // "using it.5 stars", but not "4.5" or "v.2".
		word := p.word(before)
		return p.isAny(last, marks) ||
			p.glued(before) && len(word) > 1 && unicode.IsLetter(initial(word)) &&
				!strings.ContainsFunc(word, unicode.IsDigit)
	case p.isAny(next, "-*+"+bullets): // A list that lost its line breaks.
		return unicode.IsLetter(p.initial(next + 1))
	case p.isAny(next, "¿¡"):
		return p.language != ""
	default:
		return p.isAny(next, "(“") && unicode.IsUpper(p.initial(next+1))
	}
}

// pauses reports whether a trail that ends with word last ends in an ellipsis or a closer.
func (p *passage) pauses(last int) bool {
	if p.isAny(last, closers) || p.closes(last) {
		return p.smiley(last-1) != 2 && p.smiley(last-2) != 3
	}
	return p.isAny(last, "…") || p.isAny(last, ".") && (p.word(last) != "." || p.isAny(last-1, "."))
}

// endsUnmarked reports whether the sentence from word first ends with word i, which is no stop.
func (p *passage) endsUnmarked(first, i int) bool {
	next := p.word(i + 1)
	switch {
	case !unicode.IsUpper(initial(next)) || !alphanumeric(p.initial(i)) || p.leadsIn(i):
		return false
	case p.glued(i): // "phoneIt"
		return true
	case strings.EqualFold(next, "pros") || strings.EqualFold(next, "cons"):
		return p.word(i+2) == ":"
	case utf8.RuneCountInString(p.gap(i)) >= 3:
		return !shouted(next)
	default: // "Lovely stay The room was", but not "near The Ritz".
		noName := unicode.IsLower(p.initial(i+2)) || p.language == "de" // Every German noun has a capital.
		return i > first && next != "I" && p.isOpener(i+1) && noName && !p.glued(i+1)
	}
}
