{{/* The parts that the other queries are built of. Values never enter a template: they are bound. */}}

{{/* Whether a row lies wholly in the period that is bound under this name. */}}
{{define "in"}}(day >= toDate32(@{{.}}_from) AND last_day <= toDate32(@{{.}}_to)){{end}}

{{/* The filters that the daily roll-ups have columns for. */}}
{{define "rollup_filters"}}
version = @version
{{if .HasPeriod}} AND {{template "in" "read"}}{{end}}
{{if .Sources}} AND source IN @sources{{end}}
{{end}}

{{define "filters"}}
{{template "rollup_filters" .}}
{{if .Products}} AND product IN @products{{end}}
{{if .Stars}} AND toInt64(greatest(1, floor(ifNull(stars, 0) + 0.5))) IN @stars AND stars IS NOT NULL{{end}}
{{if .Attributes}} AND arrayCount((k, v) -> concat(k, '=', v) IN @attributes, mapKeys(attributes), mapValues(attributes)) >= {{.AttributeKeys}}{{end}}
{{if .SkipLateArrivals}} AND toDate32(received_at) <= last_day + 7{{end}}
{{end}}

{{/* The chosen reviews, with an array element for each of their mentions. */}}
{{define "rows"}}
(
    SELECT
        topic, id, product, source, stars, time, time_precision, day, last_day, received_at, attributes, status, language,
        {{.TextColumns}},
        {{.Confident "triplets" "sentence"}} AS triplet_sentences,
        {{.Confident "overall" "sentence"}} AS overall_sentences,
        {{.Confident "findings" "sentiment"}} AS all_sentiments,
        {{.Mentions "sentiment"}} AS sentiments,
        {{.Mentions "sentence"}} AS in_sentences,
        {{.Mentions "confidence"}} AS confidences,
        {{.Mentions "opinion_start"}} AS opinion_starts,
        {{.Mentions "opinion_end"}} AS opinion_ends,
        {{.Mentions "opinion"}} AS opinions,
        {{if eq .By "overall"}}
            opinions AS subjects, opinions AS members,
            arrayMap(s -> toUInt32(0), opinion_starts) AS aspect_starts, aspect_starts AS aspect_ends
        {{else}}
            {{.Mentions (print .By)}} AS subjects, {{if eq .By "theme"}}{{.Mentions "member"}}{{else}}subjects{{end}} AS members,
            {{.Mentions "aspect_start"}} AS aspect_starts, {{.Mentions "aspect_end"}} AS aspect_ends
        {{end}}
    FROM {{if eq .By "theme"}}themed_rows{{else}}current_rows{{end}}
    WHERE {{template "filters" .}}
)
{{end}}

{{/*
    Rows to sum by subject and sentiment. A review that both praises and complains about a subject is in
    the reviews of each sentiment, but in the distinct_reviews of only one, so those add up to each review once.
*/}}
{{define "mention_counts"}}
(
    {{if .RollupsHaveSubjects}}
    SELECT day, last_day, source, {{.By}} AS subject, sentiment, mentions, reviews, firsts AS distinct_reviews
    FROM {{.By}}_daily_rollup
    WHERE {{template "rollup_filters" .}}
    {{else}}
    SELECT day, last_day, source, product, subject, sentiment, 1 AS mentions, place_in_sentiment = 1 AS reviews, place = 1 AS distinct_reviews
    FROM {{template "rows" .}}
    ARRAY JOIN
        subjects AS subject, sentiments AS sentiment,
        arrayEnumerateUniq(subjects, sentiments) AS place_in_sentiment, arrayEnumerateUniq(subjects) AS place
    {{end}}
)
{{end}}

{{/* Rows to sum for all reviews. The roll-up equals the sum of review_coverage at a confidence of 0. */}}
{{define "volume"}}
(
    {{if .RollupsSuffice}}
    SELECT * FROM coverage_daily_rollup WHERE {{template "rollup_filters" .}}
    {{else}}
    SELECT * FROM review_coverage(confidence = @confidence) WHERE {{template "filters" .}}
    {{end}}
)
{{end}}

{{/* A Tally of the mention_counts that meet a condition. */}}
{{define "tally"}}
sumIf(distinct_reviews, {{.}}), sumIf(reviews, {{.}} AND sentiment = 'positive'),
sumIf(reviews, {{.}} AND sentiment = 'neutral'), sumIf(reviews, {{.}} AND sentiment = 'negative'), sumIf(mentions, {{.}})
{{end}}
