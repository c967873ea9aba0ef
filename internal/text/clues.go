package text

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:embed clues.txt
var clueList string

// hasOtherAccent reports whether a word in lower case has a Latin letter that none of the lexicon's languages has.
func hasOtherAccent(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool {
		return r >= utf8.RuneSelf && r < 0x2000 && unicode.Is(unicode.Latin, r) &&
			!strings.ContainsRune("àáâãäçèéêëìíîïñòóôõöùúûüÿœĳßºª", r)
	})
}

// clue is what a word says of the language around it.
type clue struct{ foreign, sure bool }

// clues are the words, endings and letters that speak for a model's languages or against them.
type clues struct {
	words, endings WordMap[clue]
	// lastTwo marks the last two bytes of each ending, which saves looking for one in most words.
	lastTwo        *[256][256]bool
	scripts        []*unicode.RangeTable // Those of the model's languages, besides Latin.
	accentsForeign bool
	// abroad are the model's languages that the lexicon has, besides English. Their words prove nothing against it.
	abroad []string
	// inLexicon says that it has all of them.
	inLexicon bool
}

func readClues(codes []string, scripts []*unicode.RangeTable) clues {
	c := clues{
		lastTwo:        new([256][256]bool),
		scripts:        scripts,
		accentsForeign: !slices.ContainsFunc(codes, func(code string) bool { return code != "en" }),
		inLexicon:      !slices.ContainsFunc(codes, func(code string) bool { return !ReadByMultilingual(code) }),
	}
	for _, code := range codes {
		if _, known := grammars[code]; known {
			c.abroad = append(c.abroad, code)
		}
	}
	var current clue
	for word := range clueWords {
		switch word[0] {
		case '[':
			current = clue{foreign: !slices.Contains(codes, strings.Trim(word, "[]")), sure: true}
		case '~':
			current.sure = false
		case '-':
			learn(&c.endings, word[1:], current)
			c.lastTwo[word[len(word)-2]][word[len(word)-1]] = true
		default:
			learn(&c.words, word, current)
			// People leave accents out, and a short word is then easily another one.
			if bare := withoutAccents(word); bare != word {
				learn(&c.words, bare, clue{current.foreign, current.sure && len(bare) > 4})
			}
		}
	}
	return c
}

// clueWords yields all of clues.txt but its comments.
func clueWords(yield func(string) bool) {
	for line := range strings.Lines(clueList) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			if !yield(word) {
				return
			}
		}
	}
}

// learn gives a word that languages share to the model's, and otherwise keeps its surest reading.
func learn(known *WordMap[clue], word string, c clue) {
	if old, ok := known.Get(word); !ok || old.foreign && !c.foreign || old.foreign == c.foreign && c.sure {
		known.Set(word, c)
	}
}

func withoutAccents(word string) string { return strings.Map(unaccented, norm.NFD.String(word)) }

func unaccented(r rune) rune {
	switch {
	case unicode.IsMark(r):
		return -1
	case r == 'ı':
		return 'i'
	case r == 'ł':
		return 'l'
	case r == 'đ':
		return 'd'
	}
	return r
}

// tally is what the words of a text say.
type tally struct {
	words        int
	phrase       int // The most words in a row.
	own, foreign side
}

// side counts the clues for a model's languages, or those against.
type side struct{ sure, unsure int }

// votes gives two for a sure clue and one for another. Those others alone prove nothing:
// "Pico de gallo" is an English review.
func (s side) votes() int {
	if s.sure == 0 {
		return 0
	}
	return 2*s.sure + s.unsure
}

// outvoted reports whether over two thirds of the votes are foreign, and more than a stray word's.
func (t tally) outvoted() bool {
	return t.foreign.votes() > 2*t.own.votes() && 3*t.foreign.votes() >= t.words
}

func (t *tally) add(u tally) {
	t.words += u.words
	t.phrase = max(t.phrase, u.phrase)
	t.own = side{t.own.sure + u.own.sure, t.own.unsure + u.own.unsure}
	t.foreign = side{t.foreign.sure + u.foreign.sure, t.foreign.unsure + u.foreign.unsure}
}

func (c *clues) count(sentence string) tally {
	var t tally
	inRow := 0
	for _, span := range words1(make([]Span, 0, 64), sentence) {
		word := sentence[span.Start:span.End]
		inLink := span.Start > 0 && sentence[span.Start-1] != ' ' &&
			strings.IndexByte("./?=&_@#", sentence[span.Start-1]) >= 0
		if inLink || !unicode.IsLetter(initial(word)) {
			inRow = 0
			continue
		}
		inRow++
		t.words, t.phrase = t.words+1, max(t.phrase, inRow)
		found, weight := c.find(word, initial(sentence[span.End:]))
		if found.foreign && found.sure && len(c.abroad) > 0 && isCommonIn(c.abroad, word) { // "cena" is also Polish.
			continue
		}
		s := &t.own
		if found.foreign {
			s = &t.foreign
		}
		if found.sure {
			s.sure += weight
		} else {
			s.unsure += weight
		}
	}
	return t
}

// find returns the clue in a word that the character after follows, and for how many words it counts.
func (c *clues) find(word string, after rune) (found clue, weight int) {
	ascii := true
	if !isPlainLower(word) {
		ascii = utf8.RuneCountInString(word) == len(word)
		word = strings.ToLower(word)
	}
	if !ascii {
		word = norm.NFC.String(strings.ReplaceAll(word, "’", "'"))
	}
	if len(word) <= 2 && (after == '\'' || after == '’') {
		if found, ok := c.words.Get(word + "'"); ok { // "j'aime"
			return found, 1
		}
	}
	if found, ok := c.words.Get(word); ok {
		return found, 1
	}
	const minStem, minEnding, maxEnding = 4, 3, 8
	if last := len(word) - 1; len(word) >= minStem+minEnding && c.lastTwo[word[last-1]][word[last]] {
		for at := max(minStem, len(word)-maxEnding); at <= len(word)-minEnding; at++ {
			if found, ok := c.endings.Get(word[at:]); ok {
				return found, 1
			}
		}
	}
	if ascii {
		return clue{}, 0
	}
	return c.findInLetters(word)
}

func (c *clues) findInLetters(word string) (found clue, weight int) {
	var dense, other int
	foreign := false
	for _, r := range word {
		if unicode.In(r, unicode.Latin, unicode.Common, unicode.Inherited) {
			continue
		}
		foreign = foreign || unicode.IsLetter(r) && !unicode.In(r, c.scripts...)
		if unicode.In(r, unicode.Han, unicode.Hangul) {
			dense++
		} else {
			other++
		}
	}
	switch {
	case dense > 0 || other > 1: // One such letter alone is part of a face, as in "ಠ_ಠ".
		// Scripts without spaces put many words in a run.
		return clue{foreign: foreign, sure: true}, max(1, dense/2+other/6)
	case c.accentsForeign:
		return clue{foreign: true}, 1
	case c.inLexicon && hasOtherAccent(word):
		return clue{foreign: true, sure: true}, 1
	}
	return clue{}, 0
}
