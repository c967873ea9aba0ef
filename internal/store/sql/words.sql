{{/*
    A text in lower case and without accents, with one kind of apostrophe, and with only ASCII between its words.
    An emoji is a word, and so is each character of a script that has no spaces. Most texts need only lower().
*/}}
{{define "folded"}}
if(length({{.}}) = lengthUTF8({{.}}), replaceAll(lower({{.}}), '`', '\''),
    replaceRegexpAll(
        replaceRegexpAll(
            replaceAll(replaceAll(replaceAll(
                translateUTF8(
                    replaceRegexpAll(
                        lowerUTF8(normalizeUTF8NFKD(translateUTF8({{.}}, '’‘ʼ´`', '\'\'\'\'\''))),
                        '[\\x{300}-\\x{36f}\\x{fe0f}\\x{ad}\\x{200d}]', ''),
                    'øłđıς', 'oldiσ'),
                'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'),
            '[\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}\\p{So}]\\pM*', ' \\0 '),
        '[^\\x00-\\x7f\\pL\\pN\\pM\\p{So}]+', ' '))
{{end}}

{{define "in_order"}}splitByNonAlpha(replaceAll({{template "folded" .}}, '\'', '')){{end}}

{{/* "Apple's" is also found by apple, "l'écran" by écran and "dell'hotel" by hotel. But "won't" is not found by won. */}}
{{define "searchable"}}
arrayDistinct(arrayConcat(
    {{template "in_order" .}},
    if(position({{template "folded" .}}, '\'') = 0, [], arrayConcat(
        extractAll({{template "folded" .}}, '([\\pL\\pN]+)\'s\\b'),
        extractAll({{template "folded" .}}, '\\b(?:[cdjlmnst]|un|(?:d[ae]|a|ne|su|que)ll|quest|(?:jus|lors|puis)?qu)\'([\\pL\\pN]+)')))))
{{end}}
