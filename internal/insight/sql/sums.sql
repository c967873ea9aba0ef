{{/*
    A query that needs only days and sources takes the sums of the days that have them, where the filter allows,
    and the reviews of the other days.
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

{{/* The days whose sums do not hold in the query's state. */}}
{{define "unsummed_days"}}
SELECT groupArray(toString(filed_day)), toBool(count() < (SELECT count() FROM day_changes FINAL WHERE version = @version))
FROM day_states
WHERE version = @version AND (changed > @stamp OR summed < changed OR floor != @floor)
{{end}}
