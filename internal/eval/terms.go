package eval

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"opine/internal/text"
	"opine/schemas"
)

// mostOccurrences bounds the pairs that are tried for one row of a sheet.
const mostOccurrences = 32

// occurrences finds a term among a sentence's words. Letter case, spacing, the shape of quotes
// and quotes around the term do not matter, since people and spreadsheets retype them.
func occurrences(sentence, column, term string) ([]schemas.Span, error) {
	spans, words := plainWords(sentence)
	for _, spelling := range []string{term, strings.Trim(term, `"'“”‘’`)} {
		var found []schemas.Span
		_, wanted := plainWords(spelling)
		for i := 0; len(wanted) > 0 && i+len(wanted) <= len(words) && len(found) < mostOccurrences; i++ {
			if slices.Equal(words[i:i+len(wanted)], wanted) {
				start, end := spans[i].Start, spans[i+len(wanted)-1].End
				found = append(found, schemas.Span{
					Text:  sentence[start:end],
					Start: utf8.RuneCountInString(sentence[:start]),
					End:   utf8.RuneCountInString(sentence[:end]),
				})
			}
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("the %s %.60q is not in the sentence: copy whole words, as they stand there", column, term)
}

func plainWords(s string) (spans []text.Span, words []string) {
	straight := strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)
	spans = text.Words(s)
	for _, span := range spans {
		words = append(words, straight.Replace(strings.ToLower(s[span.Start:span.End])))
	}
	return spans, words
}
