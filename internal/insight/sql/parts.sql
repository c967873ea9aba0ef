{{/* The parts that the other queries are built of. Values never enter a template: they are bound. */}}

{{/* Whether a row lies wholly in the period that is bound under this name. */}}
{{define "in"}}(day >= toDate32(@{{.}}_from) AND last_day <= toDate32(@{{.}}_to)){{end}}

{{define "filters"}}
version = @version
{{if .HasPeriod}} AND filed_day BETWEEN toDate32(@read_from) AND toDate32(@read_to) AND {{template "in" "read"}}{{end}}
{{if .SuspectDays}} AND filed_day IN @suspect_days{{end}}
{{if .Sources}} AND source IN @sources{{end}}
{{if .Products}} AND product IN @products{{end}}
{{if .Languages}} AND language IN @languages{{end}}
{{if .Stars}} AND toInt64(greatest(1, floor(ifNull(stars, 0) + 0.5))) IN @stars AND stars IS NOT NULL{{end}}
{{if .Attributes}} AND arrayCount((k, v) -> concat(k, '=', v) IN @attributes, mapKeys(attributes), mapValues(attributes)) >= {{.AttributeKeys}}{{end}}
{{if .SkipLateArrivals}} AND toDate32(received_at) <= last_day + 7{{end}}
{{if eq .Suspects "excluded"}} AND excluded{{else if ne .Suspects "all"}} AND NOT excluded{{end}}
{{if eq .Suspects "without"}} AND suspect_group = ''{{else if eq .Suspects "only"}} AND suspect_group != ''{{end}}
{{end}}

{{/* The chosen reviews, with the columns of review_figures. Live ones also have those of themed_rows. */}}
{{define "figures"}}
{{if .AddsProblems}}{{template "with_theme_problems" .}} WHERE true{{else}}{{template "stored_figures" .}}{{end}}
{{end}}

{{define "stored_figures"}}
{{if .Live}}live_figures WHERE{{else}}review_figures FINAL WHERE since <= @stamp AND until > @stamp AND written >= @floor AND{{end}}
{{template "filters" .}}
{{end}}

{{/* The chosen reviews, with an array element for each of their mentions of a subject. */}}
{{define "rows"}}
(
    SELECT
        *,
        {{.Confident "findings.sentence" "findings.aspect_rank"}} AS triplet_sentences,
        {{.Confident "findings.sentence" "findings.overall_rank"}} AS overall_sentences,
        {{.Confident "findings.sentiment" ""}} AS all_sentiments,
        {{.Mentions .SubjectColumn}} AS subjects,
        {{if eq .By "theme"}}
            {{.Mentions (print .List ".sentiment")}} AS sentiments,
            {{.Mentions (print .List ".confidence")}} AS confidences,
            {{.Mentions (print .List ".opinion")}} AS opinions,
            {{.Mentions (print .List ".member")}} AS members
        {{else}}
            {{.Mentions "findings.sentiment"}} AS sentiments,
            {{.Mentions "findings.confidence"}} AS confidences,
            {{.Mentions "findings.lower_phrase"}} AS opinions,
            {{if or (eq .By "aspect") (eq .By "overall")}}subjects{{else}}{{.Mentions "findings.aspect"}}{{end}} AS members
        {{end}}
    FROM {{template "figures" .}}
)
{{end}}

{{/*
    A row for each mention, to sum by subject and sentiment. A review that both praises and complains about a subject
    is in the reviews of each sentiment, but in the distinct_reviews of only one, so those add up to each review once.
*/}}
{{define "mention_counts"}}
(
    SELECT
        filed_day, day, last_day, source, product, language, attributes, stars, suspect_group, subject, sentiment, rank,
        1 AS mentions, rank >= 2 AS reviews, rank = 3 AS distinct_reviews
    {{if eq .By "problem"}}
    {{/* Users merge problems, so these cannot be ranked in advance. */}}
    FROM {{template "rows" .}}
    ARRAY JOIN
        subjects AS subject, sentiments AS sentiment,
        arrayMap((a, b) -> 1 + (a = 1) + (b = 1), arrayEnumerateUniq(subjects), arrayEnumerateUniq(subjects, sentiments)) AS rank
    {{else}}
    FROM (SELECT * FROM {{template "figures" .}})
    ARRAY JOIN
        {{.SubjectColumn}} AS subject, {{.List}}.sentiment AS sentiment, {{.RankColumn}} AS rank
        {{if .Confidence}}, {{.List}}.confidence AS confidence{{end}}
    WHERE rank > 0 {{if .Confidence}} AND confidence >= @confidence{{end}}
    {{end}}
)
{{end}}

{{/* A row for each review, to sum for the totals. */}}
{{define "volume"}}
(
    SELECT
        filed_day, span, day, last_day, source, product, language, attributes, stars, suspect_group,
        1 AS reviews,
        stars IS NOT NULL AS rated,
        ifNull(stars, 0) AS stars_sum,
        {{if .Confidence}}
            has(all_sentiments, 'positive') AS praising, has(all_sentiments, 'negative') AS complaining,
        {{else}}
            praising, complaining,
        {{end}}
        status = 'empty' AS reviews_empty,
        status = 'failed' AS reviews_failed,
        status = 'unsupported_language' AS reviews_unsupported_language,
        {{if .Confidence}}arrayUniq(triplet_sentences){{else}}sentences_with_triplet{{end}} AS with_triplet,
        with_triplet = 0 AS reviews_without_triplet,
        sentence_count AS sentences,
        toUInt64(sentence_count - with_triplet) AS sentences_without_triplet
    FROM {{template "rows" .}}
)
{{end}}

{{/* A Tally of the mention_counts that meet a condition. */}}
{{define "tally"}}
sumIf(distinct_reviews, {{.}}), sumIf(reviews, {{.}} AND sentiment = 'positive'),
sumIf(reviews, {{.}} AND sentiment = 'neutral'), sumIf(reviews, {{.}} AND sentiment = 'negative'), sumIf(mentions, {{.}})
{{end}}

{{/* The side that a row is on in a comparison, or ''. */}}
{{define "side"}}toString({{if eq .Across "attribute"}}attributes[@key]{{else}}{{.Across}}{{end}}){{end}}
