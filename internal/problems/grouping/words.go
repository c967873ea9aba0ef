package grouping

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed words.txt
var wordLists string

// vocabulary is what grouping knows of one language's words.
type vocabulary struct {
	language string
	// judgements say that something is bad, or how it feels, but not what is wrong with it.
	judgements wordSet
	// fillers carry nothing that could tell one complaint from another.
	fillers wordSet
	// wholes are aspects that stand for the business or its product as a whole.
	wholes wordSet
	// pronouns mean nothing outside their review.
	pronouns wordSet
	// intensifiers are one customer's emphasis.
	intensifiers wordSet
	// numbers are true of one customer only.
	numbers wordSet
	// negations say what is missing. In English they make no sense in pairs: "no one can't help".
	negations wordSet
	// links may stand between an aspect and its phrase: "room was small".
	links wordSet
	// danglers leave a phrase unfinished.
	danglers wordSet
}

type wordSet map[string]bool

func (s wordSet) hasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

var vocabularies = sync.OnceValue(func() map[string]*vocabulary {
	all := map[string]*vocabulary{}
	var v *vocabulary
	var list wordSet
	for line := range strings.Lines(wordLists) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			switch {
			case word[0] == '[':
				v = &vocabulary{language: strings.Trim(word, "[]")}
				all[v.language] = v
			case strings.HasSuffix(word, ":"):
				list = wordSet{}
				*map[string]*wordSet{
					"judgements:": &v.judgements, "fillers:": &v.fillers, "wholes:": &v.wholes,
					"pronouns:": &v.pronouns, "intensifiers:": &v.intensifiers, "numbers:": &v.numbers,
					"negations:": &v.negations, "links:": &v.links, "danglers:": &v.danglers,
				}[word] = list
			default:
				list[word] = true
			}
		}
	}
	return all
})

// vocabularyOf gives the English one for a language that has none.
func vocabularyOf(language string) *vocabulary {
	if v, known := vocabularies()[language]; known {
		return v
	}
	return vocabularies()["en"]
}

// wordsOf returns a text's words in lower case, without apostrophes. "Didn't" is one word, and "n'est" is two.
func (v *vocabulary) wordsOf(text string) []string {
	text = strings.ToLower(text)
	if v.language != "fr" && v.language != "it" {
		text = strings.NewReplacer("'", "", "’", "", "‘", "").Replace(text)
	}
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func set(words string) wordSet {
	all := wordSet{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}
