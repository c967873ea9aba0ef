package text

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// AspectName returns the name that an aspect is counted under: lower-cased and singular, and
// without a leading article, possessives, quotes, or punctuation at either end.
//
// language is a tag such as "fr". Where it is empty, as for a theme's member, the words must tell it.
func AspectName(aspect, language string) string {
	if language == "en" && aspect != "" && isPlainLower(aspect) {
		return singular(aspect) // Most are one plain word, which has nothing to take off.
	}
	spelt := strings.FieldsFunc(norm.NFC.String(strings.Map(plainLower, aspect)), blank)
	var words []string
	for _, word := range spelt {
		if word = unquoted(word); word != "" {
			words = append(words, word)
		}
	}
	name := trimEnds(strings.Join(words, " "))
	if language == "" {
		language = languageOfName(name)
	}
	if _, known := grammars[language]; known {
		name = nameIn(language, name)
	} else {
		name = englishName(name)
	}
	// An aspect of symbols alone keeps them, so that a name is never empty.
	return cmp.Or(name, strings.Join(spelt, " "))
}

func englishName(name string) string {
	words := strings.Fields(name)
	for len(words) > 1 && isDeterminer(words[0], words[1]) {
		words = words[1:]
	}
	for i, word := range words {
		word = withoutPossessive(word)
		head := i+1 < len(words) && words[i+1] == "of" // "slices of pizza"
		switch {
		case head && word == "glasses":
			word = "glass"
		case head || i == len(words)-1:
			stem := strings.TrimRightFunc(word, unicode.IsLetter)
			word = stem + singular(word[len(stem):])
		}
		words[i] = word
	}
	return strings.Join(words, " ")
}

func plainLower(r rune) rune {
	switch r {
	case '’', '‘', '´', '`':
		return '\''
	case '“', '”', '„', '«', '»':
		return '"'
	case '\u00ad': // A soft hyphen.
		return -1
	}
	return unicode.ToLower(r)
}

// unquoted drops the quotes around a word, and an "'s" that lost its word. It keeps the
// apostrophe of "kids'" and the inches of `17"`.
func unquoted(word string) string {
	if word == "'s" {
		return ""
	}
	word = strings.TrimLeft(word, `"'`)
	bare := strings.TrimRight(word, `"'`)
	switch {
	case word == bare+`"` && unicode.IsDigit(initial(bare)), word == bare+"'" && strings.HasSuffix(bare, "s"):
		return word
	default:
		return bare
	}
}

// trimEnds drops punctuation and emoji at either end, but for those of "$5", "c++" and "tea (hot)".
func trimEnds(name string) string {
	opens, closes := strings.Index(name, "("), strings.LastIndex(name, ")")
	paired := 0 <= opens && opens < closes && (opens > 0 || closes < len(strings.TrimRight(name, ".,!?"))-1)
	stray := func(kept string) func(rune) bool {
		return func(r rune) bool {
			return !alphanumeric(r) && !unicode.In(r, unicode.Sc, unicode.Mn, unicode.Mc) &&
				!strings.ContainsRune(kept, r) &&
				(!paired || r != '(' && r != ')') || r == '\ufe0f'
		}
	}
	name = strings.TrimLeftFunc(name, stray(""))
	return strings.TrimRightFunc(name, stray("+#%"))
}

func isDeterminer(word, next string) bool {
	switch word {
	case "the", "an", "this", "that", "these", "those", "my", "our", "your", "his", "her", "its", "their":
		return true
	}
	return word == "a" && next != "la" && next != "c" && next != "/" && next != "&" // "a la carte", "a / c"
}

func withoutPossessive(word string) string {
	if plural, ok := strings.CutSuffix(word, "'"); ok {
		return singular(plural)
	}
	return strings.TrimSuffix(word, "'s")
}
