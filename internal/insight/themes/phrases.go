package themes

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"opine/schemas"
)

const between = `[^\pL\pN\pM]`

var (
	apostrophes = strings.NewReplacer("'", "", "’", "")
	gaps        = regexp.MustCompile(between + "+")
)

// words reduces a phrase as the view themed_rows reduces a sentence, so that letter case,
// punctuation and apostrophes make no difference.
func words(phrase string) string {
	return strings.TrimSpace(gaps.ReplaceAllString(apostrophes.Replace(strings.ToLower(phrase)), " "))
}

// pattern matches a phrase in text that is not reduced, and also inside longer words.
func pattern(phrase string) string {
	var parts []string
	for word := range strings.FieldsSeq(words(phrase)) {
		parts = append(parts, strings.Join(strings.Split(word, ""), `['’]*`))
	}
	return strings.Join(parts, between+"+")
}

// Locate tells where a sentence has a phrase, in code points. The span is empty if it has not.
func Locate(phrase, sentence string) schemas.Span {
	at := regexp.MustCompile(`(?i)(?:^|` + between + `)(` + pattern(phrase) + `)(?:$|` + between + `)`).
		FindStringSubmatchIndex(sentence)
	if at == nil {
		return schemas.Span{}
	}
	return schemas.Span{Start: utf8.RuneCountInString(sentence[:at[2]]), End: utf8.RuneCountInString(sentence[:at[3]])}
}
