{{/* For each finding, the place of its problem among those that are listed, from 1, or 0. */}}
{{define "listed"}}
arrayMap(
    (g{{if .Confidence}}, c{{end}}) -> transform(g, CAST(@listed_groups, 'Array(UInt64)'), CAST(@listed_places, 'Array(UInt32)'), toUInt32(0))
        {{if .Confidence}} * (c >= @confidence){{end}},
    findings.group{{if .Confidence}}, findings.confidence{{end}})
{{end}}

{{/* The places of a review's listed problems, each once. */}}
{{define "has_listed"}}arrayDistinct(arrayFilter(n -> n > 0, {{template "listed" .}})){{end}}

{{define "problem_spans"}}
SELECT
    toUInt32(place),
    toUInt32(arrayFirstIndex(
        (first, last) -> ifNull(day >= first AND last_day <= last, false),
        CAST(@from, 'Array(Date32)'), CAST(@to, 'Array(Date32)'))) AS period,
    sum(reviews)
FROM
(
    SELECT place, {{template "day_and_last_day"}}, count() AS reviews
    FROM (SELECT filed_day, span, {{template "has_listed" .}} AS places FROM {{template "figures" .}})
    ARRAY JOIN places AS place
    GROUP BY place, filed_day, span
)
WHERE period > 0
GROUP BY place, period
{{end}}

{{/* For each problem, the products and sources with the highest share of it. Place 0 counts all reviews. */}}
{{define "problem_places"}}
SELECT toUInt32(place), kind, name, reviews, all_reviews
FROM
(
    SELECT place, here.1 AS kind, here.2 AS name, sum(n) AS reviews, max(reviews) OVER (PARTITION BY kind, name) AS all_reviews
    FROM
    (
        SELECT product, source, place, count() AS n
        FROM (SELECT product, source, arrayPushBack({{template "has_listed" .}}, 0) AS places FROM {{template "figures" .}})
        ARRAY JOIN places AS place
        GROUP BY product, source, place
    )
    ARRAY JOIN [('product', CAST(product, 'String')), ('source', CAST(source, 'String'))] AS here
    GROUP BY place, kind, name
)
WHERE place > 0 AND name != '' AND reviews >= @least
ORDER BY (reviews - sqrt(reviews)) / all_reviews DESC, kind, name
LIMIT 30 BY place
{{end}}

{{/* As "listed", with praise in the loved categories in the places after those. */}}
{{define "quoted"}}
arrayMap(
    (n, category, sentiment, c) -> toUInt32(if(
        sentiment = 'positive' AND c >= @confidence AND has(CAST(@loved, 'Array(String)'), category),
        @listed + indexOf(CAST(@loved, 'Array(String)'), category), n)),
    {{template "listed" .}}, CAST(findings.category, 'Array(String)'), findings.sentiment, findings.confidence)
{{end}}

{{/* Promising are findings that are sure, typical and recent, in reviews whose sentences are of a quote's length. */}}
{{define "quotable_reviews"}}
SELECT best.2, best.3
FROM
(
    SELECT groupArraySorted(@each)((-promise, CAST(topic, 'String'), id)) AS bests
    FROM
    (
        SELECT
            topic, id, places, groups, confidences,
            0.05 * ifNull(day >= toDate32(@recent), 0) + 0.1 * (text_bytes / sentence_count BETWEEN 40 AND 130)
                + 0.05 * (cityHash64(id) % 100) / 100 AS of_review
        FROM
        (
            SELECT
                topic, id, day, text_bytes, sentence_count,
                {{template "quoted" .}} AS places, findings.group AS groups, findings.confidence AS confidences
            FROM {{template "figures" .}}
        )
    )
    ARRAY JOIN places AS place, arrayMap((g, c) -> of_review + c + 0.1 * has(CAST(@cores, 'Array(UInt64)'), g), groups, confidences) AS promise
    WHERE place > 0
    GROUP BY place
)
ARRAY JOIN bests AS best
{{end}}

{{/* It must be run live, since only the rows have text. */}}
{{define "quoted_reviews"}}
SELECT
    topic, id, product, stars, ifNull(toString(day), '') AS date, time_precision, {{.TextColumns}},
    {{template "quoted" .}} AS places
FROM {{template "figures" .}} AND topic IN @topics AND id IN @ids
{{end}}
