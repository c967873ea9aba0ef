{{/* For each mention of a review, whether it is one that the search asks for. */}}
{{define "hits"}}
arrayMap(
    (subject, sentiment{{if .Search.Member}}, member{{end}}{{if .Search.Opinion}}, opinion{{end}}) ->
        {{if .Search.Subject}}subject = @subject{{else}}subject NOT IN @except{{end}}
        AND (@sentiment = '' OR sentiment = @sentiment)
        {{if .Search.Member}} AND member = @member{{end}}
        {{if .Search.Opinion}} AND opinion = @opinion{{end}},
    subjects, sentiments{{if .Search.Member}}, members{{end}}{{if .Search.Opinion}}, opinions{{end}})
{{end}}

{{define "found"}}
FROM {{template "rows" .}}
WHERE true
    {{if .Search.Subject}} AND has(subjects, @subject){{end}}
    {{if .Search.OfMentions}} AND has({{template "hits" .}}, 1){{else if .Search.Sentiment}} AND has(all_sentiments, @sentiment){{end}}
    {{range $i, $_ := .Search.Words}} AND positionCaseInsensitiveUTF8(text, @word{{$i}}) > 0{{end}}
    {{if .Search.Rated}} AND stars IS NOT NULL{{end}}
    {{if not .Search.ReceivedAfter.IsZero}} AND toUnixTimestamp64Milli(received_at) > @received_after{{end}}
    {{if eq .Search.Holding "triplet"}} AND notEmpty(triplet_sentences)
    {{else if eq .Search.Holding "no_triplet"}} AND empty(triplet_sentences)
    {{else if eq .Search.Holding "sentence_without_triplet"}} AND length(sentences.start) > arrayUniq(triplet_sentences)
    {{else if eq .Search.Holding "overall"}} AND notEmpty(overall_sentences)
    {{else if .Search.Holding}} AND status = @holding
    {{end}}
{{end}}

{{define "count"}}SELECT count() {{template "found" .}}{{end}}

{{/* Sorting keys alone spares reading every review's text. */}}
{{define "keys"}}
SELECT topic, id,
    toInt64({{if .WithSizes}}byteSize(attributes, product) + if(empty(sentences.end) AND status = 'unsupported_language', 262144, 4 * sentences.end[-1]){{else}}0{{end}})
{{template "found" .}} ORDER BY time DESC NULLS LAST, topic, id LIMIT @limit OFFSET @offset
{{end}}

{{define "reviews"}}
SELECT
    topic, id, product, source, stars, ifNull(toString(day), '') AS date, time_precision, attributes, status, language,
    {{.TextColumns}},
    arrayMap(hit -> toBool(hit), {{template "hits" .}}) AS hits,
    members, in_sentences, aspect_starts, aspect_ends, opinion_starts, opinion_ends, sentiments
FROM {{template "rows" .}}
WHERE topic IN @topics AND id IN @ids
{{end}}
