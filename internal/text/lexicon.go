package text

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// `make lexicon` writes it, and train/lexicon.py gives its form. It is not under opine's licence:
// deploy/dist/lexicon.txt has its credit and terms.
//
//go:embed lexicon.txt.gz
var lexiconFile []byte

// lexiconLanguages are those that the multilingual model reads. English comes first.
var lexiconLanguages = [...]string{"en", "de", "es", "fr", "it", "nl", "pt"}

const english = 0

// frequencies says how common a word is in each of the lexicon's languages, or 0 if it is rare there.
// 30 is once in a million words, and each 10 more is ten times as often.
type frequencies [len(lexiconLanguages)]uint8

// lexicon is the common words of seven languages.
type lexicon struct {
	words     map[string]frequencies
	singulars [len(lexiconLanguages)]map[string]string
}

var loadLexicon = sync.OnceValue(func() *lexicon {
	// The file is part of the program, and a test reads it.
	unzipped, _ := gzip.NewReader(bytes.NewReader(lexiconFile))
	content, _ := io.ReadAll(unzipped)
	l, language := &lexicon{words: make(map[string]frequencies, 200_000)}, english
	for line := range strings.Lines(string(content)) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if rest == "" {
			language = placeOf(strings.Trim(word, "[]"))
			l.singulars[language] = map[string]string{}
			continue
		}
		number, singular, _ := strings.Cut(rest, " ")
		frequency, _ := strconv.Atoi(number)
		all := l.words[word]
		all[language] = uint8(frequency)
		l.words[word] = all
		if singular != "" {
			l.singulars[language][word] = singular
		}
	}
	return l
})

// placeOf returns a language's index in frequencies, or -1.
func placeOf(language string) int { return slices.Index(lexiconLanguages[:], language) }

// listed spells a word as the lexicon does.
func listed(word string) string {
	return strings.ReplaceAll(norm.NFC.String(strings.Map(plainLower, word)), "ß", "ss")
}

// isCommonIn reports whether one of some languages uses a word at least three times in a million.
func isCommonIn(languages []string, word string) bool {
	found := loadLexicon().words[listed(word)]
	return slices.ContainsFunc(languages, func(language string) bool { return found[placeOf(language)] >= 35 })
}

// lastPart returns where the last word begins in a compound such as "lieferzeiten", or 0 if it has no known one.
func (l *lexicon) lastPart(word string, language int) int {
	const shortestFirst, shortestLast, longest = 3, 4, 60
	if !grammars[lexiconLanguages[language]].compounds || len(word) > longest {
		return 0
	}
	for at := shortestFirst; at <= len(word)-shortestLast; at++ {
		switch found := l.words[listed(word[at:])]; {
		case found[language] > 0:
			return at
		case found[english] > 0: // "housekeepers" does not end in the Dutch "pers".
			return 0
		}
	}
	return 0
}

// singular returns a word in lower case as it is named in a language.
func (l *lexicon) singular(word string, language int) string {
	at := 0
	if l.words[listed(word)] == (frequencies{}) {
		at = l.lastPart(word, language)
	}
	if one, known := l.singulars[language][listed(word[at:])]; known {
		return word[:at] + one
	}
	return singular(word)
}
