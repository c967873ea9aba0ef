{{define "terms"}}SELECT arrayMap(term -> {{.WordsInOrder "term"}}, CAST(@terms, 'Array(String)')){{end}}

{{/* Whether the index has each word of a term for a review's text. */}}
{{define "indexed"}}
{{range .Words}}
    AND text_number IN
    (
        SELECT text_number FROM review_words
        WHERE version = @version AND {{if .Start}}startsWith(word, @{{.Name}}){{else}}word = @{{.Name}}{{end}}
    )
{{end}}
{{end}}

{{/* Whether a review has every term. Only a term of several words needs the text, and only that of reviews with each. */}}
{{define "has_terms"}}
{{range .Terms}}
    {{if not .Words}}
        AND (topic, id) IN (SELECT topic, id FROM winning_rows WHERE version = @version AND position(text, @signs) > 0)
    {{else if and $.Live .Phrase}}
        AND position(concat(' ', arrayStringConcat({{$.WordsInOrder "text"}}, ' '), ' '), @{{.Phrase}}) > 0
    {{else if $.Live}}
        {{range .Words}}
        AND arrayExists(word -> {{if .Start}}startsWith(word, @{{.Name}}){{else}}word = @{{.Name}}{{end}}, {{$.SearchableWords "text"}})
        {{end}}
    {{else if .Phrase}}
        AND (topic, id) IN
        (
            SELECT topic, id
            FROM winning_rows
            WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM {{template "figures" $}} {{template "indexed" .}})
                AND position(concat(' ', arrayStringConcat({{$.WordsInOrder "text"}}, ' '), ' '), @{{.Phrase}}) > 0
        )
    {{else}}
        {{template "indexed" .}}
    {{end}}
{{end}}
{{end}}
