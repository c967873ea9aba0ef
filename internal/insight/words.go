package insight

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"opine/internal/store"
)

// mostWords bounds a search, since each word is a lookup in the index.
const mostWords = 32

var searchTerm = regexp.MustCompile(`["“][^"“”]+["”]|[^\s"“”]+`)

// term is a word to search for, or several that must follow each other.
type term struct {
	Words []word
	// Phrase is the name under which several words are bound together. It is empty for one word.
	Phrase string
}

// word is bound under a name. If Start is set, it stands for all words that start with it.
type word struct {
	Name  string
	Start bool
}

// withTerms binds what a reader typed into the search field. ClickHouse cuts it into words, as it did the reviews.
func (q query) withTerms(ctx context.Context, typed string) (query, error) {
	terms := searchTerm.FindAllString(strings.ToValidUTF8(typed, " "), -1)
	if len(terms) == 0 {
		return q, nil
	}
	var wordsOfTerms [][]string
	if err := q.with("terms", terms).each(ctx, "terms", []any{&wordsOfTerms}, func() {}); err != nil {
		return q, err
	}
	if count := len(slices.Concat(wordsOfTerms...)); count > mostWords {
		return q, badQuestion("a search takes up to %d words, and this has %d", mostWords, count)
	} else if count == 0 { // Signs alone, such as %, are looked for in every text. Beside words they are passed over.
		q = q.with("signs", strings.Trim(typed, ` "“”`))
		q.Terms = []term{{}}
	}
	for i, words := range wordsOfTerms {
		var t term
		start := strings.HasSuffix(strings.TrimRight(terms[i], `"” `), "*")
		for j, text := range words {
			w := word{Name: fmt.Sprintf("word%d_%d", i, j), Start: start && j == len(words)-1}
			t.Words, q = append(t.Words, w), q.with(w.Name, text)
		}
		if len(words) > 1 {
			phrase := " " + strings.Join(words, " ")
			if !start {
				phrase += " "
			}
			t.Phrase = fmt.Sprint("phrase", i)
			q = q.with(t.Phrase, phrase)
		}
		if len(words) > 0 {
			q.Terms = append(q.Terms, t)
		}
	}
	return q, nil
}

// ReadsText reports whether the index of words cannot answer the search alone.
func (q query) ReadsText() bool {
	return slices.ContainsFunc(q.Terms, func(t term) bool { return q.Live || len(t.Words) != 1 })
}

// WordsInOrder is that of package store, for the templates.
func (query) WordsInOrder(text string) string { return store.WordsInOrder(text) }

// SearchableWords is that of package store, for the templates.
func (query) SearchableWords(text string) string { return store.SearchableWords(text) }
