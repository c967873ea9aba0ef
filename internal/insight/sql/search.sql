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
    {{if and .Search.Subject (not .Search.Member) (not .Search.Opinion)}}
        AND arrayExists(
            code -> {{template "key" "code"}} = @subject_key
                AND (@sentiment = '' OR bitAnd(code, 3) = (@sentiment = 'positive') + 2 * (@sentiment = 'negative')),
            {{.Codes}})
    {{else if .Search.OfMentions}} AND has({{template "hits" .}}, 1){{else if .Search.Sentiment}} AND has(all_sentiments, @sentiment){{end}}
    {{template "has_terms" .}}
    {{if .Search.Group}} AND suspect_group = @suspect_group{{end}}
    {{if .Search.Rated}} AND stars IS NOT NULL{{end}}
    {{if not .Search.ReceivedAfter.IsZero}} AND toUnixTimestamp64Milli(received_at) > @received_after{{end}}
    {{if eq .Search.Holding "triplet"}} AND notEmpty(triplet_sentences)
    {{else if eq .Search.Holding "no_triplet"}} AND empty(triplet_sentences)
    {{else if eq .Search.Holding "sentence_without_triplet"}} AND sentence_count > arrayUniq(triplet_sentences)
    {{else if eq .Search.Holding "overall"}} AND notEmpty(overall_sentences)
    {{else if .Search.Holding}} AND status = @holding
    {{end}}
{{end}}

{{define "count"}}
SELECT toString(filed_day), count() {{template "found" .}} GROUP BY filed_day ORDER BY filed_day DESC
{{end}}

{{define "count_sentences"}}
SELECT toUInt64(sum(sentence_count - arrayUniq(triplet_sentences))) {{template "found" .}}
{{end}}

{{/* Sorting keys alone spares reading every review's text. The last column counts all that the days have. */}}
{{define "keys"}}
SELECT topic, id,
    toInt64({{if .WithSizes}}byteSize(attributes, product) + 4 * text_bytes{{else}}0{{end}}),
    {{if .ReadsText}}count() OVER (){{else}}toUInt64(0){{end}}
{{template "found" .}} AND filed_day BETWEEN toDate32(@oldest) AND toDate32(@newest)
ORDER BY filed_day DESC, time DESC NULLS LAST, topic, id LIMIT @limit OFFSET @offset
{{end}}

{{/* It must be run live, since only the rows have text. */}}
{{define "reviews"}}
SELECT
    topic, id, product, source, stars, ifNull(toString(day), '') AS date, time_precision, attributes, status, language,
    {{.TextColumns}},
    link, replied, helpful_votes, suspect_group, excluded,
    ifNull(toString(toDate32(replied_at, 'UTC')), '') AS replied_on,
    arrayMap(hit -> toBool(hit), {{template "hits" .}}) AS hits,
    members, sentiments, toBool(notEmpty(corrected_sentences)) AS corrected,
    {{$phrase := "findings.phrase"}}{{if eq .By "theme"}}{{$phrase = print .List ".opinion"}}{{end}}
    {{.Mentions (print .List ".sentence")}} AS in_sentences,
    {{.Mentions (print .List ".aspect_start")}} AS aspect_starts, {{.Mentions (print .List ".aspect_end")}} AS aspect_ends,
    {{.Mentions (print $phrase "_start")}} AS opinion_starts, {{.Mentions (print $phrase "_end")}} AS opinion_ends
FROM {{template "rows" .}}
WHERE topic IN @topics AND id IN @ids
{{end}}
