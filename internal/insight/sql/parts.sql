{{/* The parts that the other queries are built of. Values never enter a template: they are bound. */}}

{{/* Whether a row lies wholly in the period that is bound under this name. A month is filed under its first day. */}}
{{define "in"}}
(filed_day BETWEEN toDate32(@{{.}}_from) AND toDate32(@{{.}}_to)
    AND (span = 0 OR span = 1 AND filed_day <= addMonths(addDays(toDate32(@{{.}}_to), 1), -1)))
{{end}}

{{define "filters"}}
version = @version
{{if .HasPeriod}} AND {{template "in" "read"}}{{end}}
{{if .Sources}} AND source IN @sources{{end}}
{{if .Products}} AND product IN @products{{end}}
{{if .Languages}} AND language IN @languages{{end}}
{{if .Stars}} AND toInt64(greatest(1, floor(ifNull(stars, 0) + 0.5))) IN @stars AND stars IS NOT NULL{{end}}
{{if .Attributes}} AND arrayCount((k, v) -> concat(k, '=', v) IN @attributes, mapKeys(attributes), mapValues(attributes)) >= {{.AttributeKeys}}{{end}}
{{if .SkipLateArrivals}} AND toDate32(received_at) <= last_day + 7{{end}}
{{if eq .Suspects "excluded"}} AND excluded{{else if ne .Suspects "all"}} AND NOT excluded{{end}}
{{if eq .Suspects "without"}} AND suspect_group = ''{{else if eq .Suspects "only"}} AND suspect_group != ''{{end}}
{{end}}

{{/* The chosen reviews, with the columns of review_figures. Live ones also have those of the rows, such as text. */}}
{{define "figures"}}
{{if .AddsProblems}}{{template "with_theme_problems" .}} WHERE true{{else}}{{template "stored_figures" .}}{{end}}
{{end}}

{{define "stored_figures"}}
{{if not .Live}}review_figures FINAL WHERE since <= @stamp AND until > @stamp AND written >= @floor AND
{{else if eq .By "theme"}}live_figures WHERE
{{else}}ranked_rows WHERE
{{end}}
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
            {{.Mentions (print .List ".opinion")}} AS opinions,
            {{.Mentions (print .List ".member")}} AS members
        {{else}}
            {{.Mentions "findings.sentiment"}} AS sentiments,
            {{.Mentions "findings.lower_phrase"}} AS opinions,
            {{if or (eq .By "aspect") (eq .By "overall")}}subjects{{else}}{{.Mentions "findings.aspect"}}{{end}} AS members
        {{end}}
    FROM {{template "figures" .}}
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
        sentence_count AS sentences
    FROM {{template "rows" .}}
)
{{end}}

{{/* A Tally of the mentions that meet a condition. */}}
{{define "tally"}}
sumIf(distinct_reviews, {{.}}), sumIf(reviews, {{.}} AND sentiment = 'positive'),
sumIf(reviews, {{.}} AND sentiment = 'neutral'), sumIf(reviews, {{.}} AND sentiment = 'negative'), sumIf(mentions, {{.}})
{{end}}

{{/* The side that a row is on in a comparison, or ''. */}}
{{define "side"}}toString({{if eq .Across "attribute"}}attributes[@key]{{else}}{{.Across}}{{end}}){{end}}
