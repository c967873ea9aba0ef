package text

// This file says which language a text is in. language.go says whether a model can read it.

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/RadhiFadlillah/whatlanggo"
)

// These are in the units of frequencies.
const (
	// rareWord stands in for the frequency of a word that a language's list lacks.
	rareWord = 20
	// compoundWord stands in for that of an unlisted word that ends in a listed one.
	compoundWord = 28
	// headStart is for English, since "Perfect" and "Top service" are mostly that.
	headStart = 3
	// leastLead is how far ahead a language must be. "Super" is in none.
	leastLead = 3
	// plainLead is how far ahead it must be to go against what else is known, such as the rest of the review.
	plainLead = 30
)

// likelihoods adds up the frequencies of a text's words in each of the lexicon's languages.
type likelihoods [len(lexiconLanguages)]int

func weigh(s string) (sums likelihoods) {
	l := loadLexicon()
	for _, span := range Words(s) {
		// The end of "it's" or of an address says nothing.
		before := s[:span.Start]
		trails := span.End-span.Start <= 2 && endsWith(before, "'", "’") || endsWith(before, "/", "@", "#", "_", "=")
		if trails || !unicode.IsLetter(initial(s[span.Start:])) {
			continue
		}
		word := listed(s[span.Start:span.End])
		found, known := l.words[word]
		for language := range sums {
			if !known && len(word) >= 10 && l.lastPart(word, language) > 0 {
				found[language] = compoundWord
			}
			sums[language] += max(int(found[language]), rareWord) - rareWord
		}
	}
	return sums
}

// best returns the likeliest of some languages, or nothing if another is about as likely.
func (sums likelihoods) best(among []string) string {
	if slices.Max(sums[:]) == 0 {
		return ""
	}
	sums[english] += headStart
	ranked := slices.SortedFunc(slices.Values(among), func(a, b string) int { return sums.of(b) - sums.of(a) })
	if len(ranked) > 1 && sums.of(ranked[0])-sums.of(ranked[1]) < leastLead {
		return ""
	}
	return ranked[0]
}

func (sums likelihoods) of(language string) int { return sums[placeOf(language)] }

// LanguageOf returns the tag of a text's language, such as "fr", or nothing if it cannot be told.
func LanguageOf(s string) string { return identify(s, []Span{{0, len(s)}}) }

// ReadByMultilingual reports whether the multilingual model reads the language with some tag.
func ReadByMultilingual(language string) bool { return placeOf(language) >= 0 }

var multilingual = sync.OnceValue(func() Languages {
	l, _ := NewLanguages(lexiconLanguages[:]) // Those are tags.
	return l
})

// identify is LanguageOf for some parts of s.
func identify(s string, parts []Span) string {
	s = sample(s, parts)
	if _, ok := multilingual().check(s, []Span{{0, len(s)}}); ok {
		return weigh(s).best(lexiconLanguages[:])
	}
	if guess := whatlanggo.Detect(s); guess.Script != unicode.Latin {
		if guess.IsReliable() {
			return code(guess.Lang)
		}
		return ""
	}
	return byClues(s)
}

// byClues returns the language, beyond the lexicon's, that has more clues in s than any other.
func byClues(s string) (best string) {
	votes, most := map[string]int{}, 0
	for _, span := range Words(s) {
		for _, language := range clueLanguages()[strings.ToLower(s[span.Start:span.End])] {
			votes[language]++
		}
	}
	for language, n := range votes {
		if n > most {
			best, most = language, n
		} else if n == most {
			best = ""
		}
	}
	if most < 2 {
		return ""
	}
	return best
}

// clueLanguages has the languages beyond the lexicon's that list each word in clues.txt.
var clueLanguages = sync.OnceValue(func() map[string][]string {
	languages, current := map[string][]string{}, "en"
	for word := range clueWords {
		if word[0] == '[' {
			current = strings.Trim(word, "[]")
		} else if !ReadByMultilingual(current) && word != "~" {
			languages[word] = append(languages[word], current)
		}
	}
	return languages
})

// of returns the language of some parts of s, on the assumption that the model reads them.
func (l Languages) of(s string, parts []Span) string {
	switch {
	case len(l.tags) == 0:
		return identify(s, parts)
	case len(l.tags) == 1:
		return l.tags[0]
	case l.clues.inLexicon:
		return weigh(sample(s, parts)).best(l.tags)
	}
	if language := identify(s, parts); slices.Contains(l.tags, language) {
		return language
	}
	return ""
}

// ofEach returns the language of each sentence. It is the review's unless another is far likelier.
func (l Languages) ofEach(s string, sentences []Span, review string) []string {
	languages := slices.Repeat([]string{review}, len(sentences))
	if len(l.tags) < 2 || len(sentences) < 2 || !l.clues.inLexicon {
		return languages
	}
	for i := range sentences {
		languages[i] = weigh(sample(s, sentences[i:i+1])).within(review, l.tags)
	}
	return languages
}

// LanguageWithin returns the language of a sentence, in a review whose language has some tag or is not known.
func LanguageWithin(sentence, review string) string {
	if review != "" && !ReadByMultilingual(review) {
		return review
	}
	return weigh(sample(sentence, []Span{{0, len(sentence)}})).within(review, lexiconLanguages[:])
}

// within returns the review's language, unless one of some others is far likelier.
func (sums likelihoods) within(review string, among []string) string {
	if own := sums.best(among); own != "" && (review == "" || sums.of(own)-sums.of(review) >= plainLead) {
		return own
	}
	return review
}

// surelyReads reports whether s is in a language of the model's other than English, and not only in doubt.
func (l Languages) surelyReads(s string) bool {
	if len(l.clues.abroad) == 0 || !slices.Contains(l.clues.abroad, LanguageOf(s)) {
		return false
	}
	return l.clues.count(s[:min(len(s), maxGuessedBytes)]).own.sure > 0
}
