package store

import (
	_ "embed"
	"strings"
	"text/template"
)

var (
	//go:embed sql/words.sql
	wordsSQL  string
	wordRules = template.Must(template.New("").Parse(wordsSQL))
)

// WordsInOrder returns the SQL for the words of a text, as search compares them: in lower case, and without
// accents and apostrophes. The text is a column or a parameter.
func WordsInOrder(text string) string { return wordRule("in_order", text) }

// SearchableWords returns the SQL for the words by which a text is found, each once.
func SearchableWords(text string) string { return wordRule("searchable", text) }

func wordRule(name, text string) string {
	var sql strings.Builder
	_ = wordRules.ExecuteTemplate(&sql, name, text) // It only puts a string in, which cannot fail.
	return sql.String()
}
