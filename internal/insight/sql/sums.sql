{{/*
    Quicker forms of the parts volume and mention_counts, for queries that need only days and sources. They take
    the sums of the days that have them, where the filter allows, and the reviews of the other days.
*/}}

{{define "day_and_last_day"}}
if(span = 2, NULL, filed_day) AS day, if(span = 1, addDays(addMonths(day, 1), -1), day) AS last_day
{{end}}

{{/* The rows of day_sums. The list must follow. */}}
{{define "summed"}}
WHERE version = @version {{if .Unsummed}} AND filed_day NOT IN @unsummed{{end}}
    {{if .Sources}} AND source IN @sources{{end}} AND list =
{{end}}

{{define "unsummed"}}
{{if .UsesSums}} AND {{if .Unsummed}}filed_day IN @unsummed{{else}}false{{end}}{{end}}
{{end}}

{{/* The totals of each day and span. The filter's period is not applied to the sums. */}}
{{define "daily_volume"}}
(
    SELECT
        any(filed_day) AS filed, any(span) AS its_span,
        count() AS reviews, count(stars) AS rated, sum(v.stars_sum) AS stars_sum,
        countIf(v.praising) AS praising, countIf(v.complaining) AS complaining, countIf(reviews_without_triplet) AS without_triplet,
        countIf(reviews_empty) AS empty, countIf(reviews_failed) AS failed, countIf(reviews_unsupported_language) AS unsupported,
        sum(v.sentences) AS sentences, sum(v.with_triplet) AS with_triplet
    FROM {{template "volume" .}} AS v
    WHERE true {{template "unsummed" .}}
    GROUP BY toInt32(filed_day) * 4 + span
    {{if .UsesSums}}
    UNION ALL
    SELECT filed_day, v.1, v.3, v.4, v.5, v.6, v.7, v.8, v.9, v.10, v.11, v.12, v.13
    FROM (SELECT version, list, filed_day, v, v.2 AS source FROM day_sums FINAL ARRAY JOIN volumes AS v)
    {{template "summed" .}} 'volume'
    {{end}}
)
{{end}}

{{/* A mention as one number, as findings.aspect_code of live_figures has it. */}}
{{define "code"}}
bitShiftLeft(cityHash64(subject), 8) + toUInt8(4 * rank + (sentiment = 'positive') + 2 * (sentiment = 'negative'))
{{end}}

{{/* The part of a code that stands for a subject. */}}
{{define "key"}}bitShiftRight(bitShiftLeft(cityHash64({{.}}), 8), 8){{end}}

{{/* n mentions of one code. Aspects are many and slow to read, so their subject is left empty. */}}
{{define "coded"}}
(
    {{if eq .By "aspect"}}
    SELECT filed_day, day, last_day, code, '' AS subject, 1 AS n
    FROM (SELECT * FROM {{template "figures" .}})
    ARRAY JOIN findings.aspect_code AS code {{if .Confidence}}, findings.confidence AS confidence{{end}}
    WHERE code > 0 {{if .Confidence}} AND confidence >= @confidence{{end}}
    {{else if and .UsesSums (or (eq .By "category") (eq .By "theme")) (not .AddsProblems)}}
    SELECT filed_day, day, last_day, {{template "code"}} AS code, subject, toUInt64(1) AS n
    FROM {{template "mention_counts" .}}
    WHERE true {{template "unsummed" .}}
    UNION ALL
    SELECT filed_day, {{template "day_and_last_day"}}, {{template "code"}}, subject, n
    FROM
    (
        SELECT version, list, filed_day, m.1 AS span, m.2 AS source, m.3 AS subject, m.4 AS sentiment, m.5 AS rank, m.6 AS n
        FROM day_sums FINAL
        ARRAY JOIN mentions AS m
    )
    {{template "summed" .}} {{if eq .By "theme"}}'theme'{{else}}'category'{{end}}
        {{if .HasPeriod}} AND {{template "in" "read"}}{{end}}
    {{else}}
    SELECT filed_day, day, last_day, {{template "code"}} AS code, subject, 1 AS n FROM {{template "mention_counts" .}}
    {{end}}
)
{{end}}

{{/* A Tally of the rows of coded that meet a condition. */}}
{{define "coded_tally"}}
sumIf(n, {{.}} AND bitAnd(code, 12) = 12), sumIf(n, {{.}} AND bitAnd(code, 11) = 9),
sumIf(n, {{.}} AND bitAnd(code, 11) = 8), sumIf(n, {{.}} AND bitAnd(code, 11) = 10), sumIf(n, {{.}})
{{end}}

{{/* The days whose sums do not hold in the query's state. */}}
{{define "unsummed_days"}}
SELECT groupArray(toString(filed_day)), toBool(count() < (SELECT count() FROM day_changes FINAL WHERE version = @version))
FROM day_states
WHERE version = @version AND (changed > @stamp OR summed < changed OR floor != @floor)
{{end}}

{{/* The names of some aspects, each of which is mentioned on one of some days. */}}
{{define "aspect_names"}}
SELECT bitShiftRight(code, 8) AS key, any(name)
FROM (SELECT * FROM {{template "figures" .}} AND filed_day IN @days)
ARRAY JOIN findings.aspect_code AS code, findings.aspect AS name
WHERE key IN @keys
GROUP BY key
{{end}}
