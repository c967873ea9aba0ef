package text

// This file names aspects in the languages that have a grammar.

import (
	"slices"
	"strings"
	"unicode"
)

// nameIn drops the articles of a tidy name, and makes its noun singular, with the adjectives that agree.
func nameIn(language, name string) string {
	g, l := grammars[language], loadLexicon()
	name = strings.TrimSuffix(g.withoutArticles(name), "'s") // "foto's"
	var head []Span
	for i, span := range Words(name) {
		if i > 0 && g.links[name[span.Start:span.End]] {
			break
		}
		if unicode.IsLetter(initial(name[span.Start:])) {
			head = append(head, span)
		}
	}
	one := func(span Span) string { return l.singular(name[span.Start:span.End], placeOf(language)) }
	switch {
	case len(head) == 0:
	case g.compounds:
		head = head[len(head)-1:]
	case isSameWord(one(head[0]), name[head[0].Start:head[0].End]):
		head = head[:1] // The rest of "deposito bagagli" is plural for its own reasons.
	}
	var named strings.Builder
	at := 0
	for _, span := range head {
		named.WriteString(name[at:span.Start] + one(span))
		at = span.End
	}
	return named.String() + name[at:]
}

// isSameWord allows for accents that were left out.
func isSameWord(a, b string) bool { return withoutAccents(a) == withoutAccents(b) }

func (g grammar) withoutArticles(name string) string {
	for {
		end := strings.IndexAny(name, " '") + 1
		if end == 0 || end == len(name) || !g.articles[strings.TrimSpace(name[:end])] {
			return name
		}
		name = strings.TrimSpace(name[end:])
	}
}

// languageOfName tells the language of a few words that stand alone. They are English unless more of them are not.
//
// A name must be given back as it is, since users pick a theme's members from the names that they see. So of the
// languages that come into question, one that changes nothing goes first.
func languageOfName(name string) string {
	if language := languageOfElision(name); language != "" {
		return language
	}
	var candidates []string
	for place, language := range lexiconLanguages {
		votes := 0
		for _, span := range Words(name) {
			word := name[span.Start:span.End]
			if votes > 0 && grammars[language].links[word] {
				break
			}
			if found := loadLexicon().words[word]; belongsTo(place, word) {
				votes++
			} else if int(found[english]) > int(found[place])+5 { // "non veg dishes"
				votes--
			}
		}
		if votes > 0 {
			candidates = append(candidates, language)
		}
	}
	if len(candidates) == 0 {
		return "en"
	}
	const aboutAsLikely = 10
	sums := weigh(name)
	slices.SortStableFunc(candidates, func(a, b string) int { return sums.of(b) - sums.of(a) })
	for _, language := range candidates {
		if sums.of(candidates[0])-sums.of(language) <= aboutAsLikely && nameIn(language, name) == name {
			return language
		}
	}
	return candidates[0]
}

// languageOfElision returns the language in which a name starts with an elided article and a common word, or nothing.
// So "l'app" is not English, although "app" is. "l'oreal" has no such word, and "d'angelo" is likelier a surname.
func languageOfElision(name string) (language string) {
	end := strings.Index(name, "'") + 1
	article, words := name[:end], Words(name[end:])
	if article == "d'" || len(words) == 0 {
		return ""
	}
	found, most := loadLexicon().words[listed(name[end:][words[0].Start:words[0].End])], uint8(0)
	for place, tag := range lexiconLanguages {
		if grammars[tag].articles[article] && found[place] > most {
			language, most = tag, found[place]
		}
	}
	return language
}

// belongsTo reports whether a word is a language's, and not English. An article is not, for the sake of "las vegas".
func belongsTo(language int, word string) bool {
	l, g := loadLexicon(), grammars[lexiconLanguages[language]]
	if language == english || len(word) < 3 || g.articles[word] || g.links[word] {
		return false
	}
	found, known := l.words[listed(word)]
	if !known {
		at := l.lastPart(word, language)
		return at > 0 && len(word) >= 9 && belongsTo(language, word[at:])
	}
	one, asEnglish := l.singular(word, language), singular(word)
	if found[english] > 0 && one != asEnglish && isSameWord(one, asEnglish) { // "roti" is not "rôti".
		return false
	}
	lead := int(found[language]) - int(found[english])
	return lead >= 18 || lead >= 15 && one == word && asEnglish != word // English would spoil "pays".
}
