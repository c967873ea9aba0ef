{{/*
    The parts for the pages on replies and suspects. Each takes what was stored when a day was added up, where the
    filter allows, and the reviews of the other days. aggregate/sql/insert_standing_sums.sql stores it.
*/}}

{{define "days_without_standing_sums"}}
SELECT groupArray(toString(filed_day))
FROM (SELECT addDays(toDate32('1970-01-01'), day) AS filed_day, max(stamp) AS changed FROM day_changes WHERE version = @version GROUP BY day) AS days
LEFT JOIN (SELECT filed_day, stamp, floor FROM standing_sums FINAL WHERE version = @version) AS sums USING filed_day
WHERE changed > @stamp OR stamp < changed OR floor != @floor
SETTINGS join_use_nulls = 0
{{end}}

{{define "without_sums"}}filed_day IN CAST(@without_sums, 'Array(Date32)'){{end}}

{{/* Conditions on an element of standing_sums, which is called s. */}}
{{define "summed_standing"}}
version = @version AND NOT {{template "without_sums"}}
{{if .Sources}} AND s.source IN @sources{{end}}
{{if .HasPeriod}}
    AND filed_day BETWEEN toDate32(@read_from) AND toDate32(@read_to)
    AND (s.span = 0 OR s.span = 1 AND addMonths(filed_day, 1) - 1 <= toDate32(@read_to))
{{end}}
{{if .Suspects}} AND s.suspect = {{eq .Suspects "only"}}{{end}}
{{end}}

{{define "unsummed_standing"}}{{template "figures" .}} {{if .UsesStandingSums}} AND {{template "without_sums"}}{{end}}{{end}}

{{define "waits"}}NOT ifNull(replied, false) AND status != 'failed'{{end}}

{{/* The reviews without a known reply. Where a row stands for several, its votes are the most that one of them has. */}}
{{define "waiting"}}
(
    SELECT filed_day, stars, complaining, helpful_votes, toUInt32(1) AS reviews
    FROM {{template "unsummed_standing" .}} AND {{template "waits"}}
    {{if .UsesStandingSums}}
    UNION ALL
    SELECT filed_day, s.stars, s.complaining, s.helpful_votes, s.reviews
    FROM standing_sums FINAL ARRAY JOIN waiting AS s
    WHERE {{template "summed_standing" .}}
    {{end}}
)
{{end}}

{{/*
    Whether reviews were answered, and after how many minutes, or -1. Those are rounded about as a page shows them,
    so that a day has few different ones. A review that is dated by day is stored at midnight in UTC. One that was
    edited after its answer has no time to it, and nor has one that is dated by month.
*/}}
{{define "reply_counts"}}
(
    WITH toInt64(ifNull(multiIf(
        span != 0 OR replied_precision = 'month', NULL,
        by_day, 86400 * (toInt32(toDate32(replied_at, 'UTC')) - toInt32(filed_day)),
        intDiv(toUnixTimestamp64Milli(replied_at) - toUnixTimestamp64Milli(time), 1000)), -1)) AS seconds
    SELECT
        filed_day, span, toUInt8(if(stars IS NULL, 0, greatest(1, floor(assumeNotNull(stars) + 0.5)))) AS rounded,
        replied IS NOT NULL AS known, ifNull(replied, false) AS answered,
        toInt32(multiIf(
            seconds < 0, -1, seconds = 0, 0, seconds < 7200, 5 * greatest(1, intDiv(seconds + 150, 300)),
            seconds < 172800, 60 * intDiv(seconds + 1800, 3600), 1440 * intDiv(seconds + 43200, 86400))) AS minutes,
        ifNull(replied_precision = 'day' OR toUnixTimestamp64Milli(time) % 86400000 = 0, false) AS by_day,
        toUInt32(1) AS reviews
    FROM {{template "unsummed_standing" .}}
    {{if .UsesStandingSums}}
    UNION ALL
    SELECT * FROM
    (
        SELECT filed_day, s.span, s.rounded, s.known, s.answered, s.minutes, s.by_day, s.reviews
        FROM standing_sums FINAL ARRAY JOIN replies AS s
        WHERE {{template "summed_standing" .}}
    )
    {{end}}
)
{{end}}

{{define "product_ratings"}}
SELECT product, sum(reviews), sum(rated), sum(stars_sum)
FROM
(
    SELECT product, toUInt32(1) AS reviews, toUInt32(stars IS NOT NULL) AS rated, ifNull(stars, 0) AS stars_sum
    FROM {{template "unsummed_standing" .}}
    {{if .UsesStandingSums}}
    UNION ALL
    SELECT s.product, s.reviews, s.rated, s.stars_sum
    FROM standing_sums FINAL ARRAY JOIN products AS s
    WHERE {{template "summed_standing" .}}
    {{end}}
)
GROUP BY product
HAVING product IN @swayed
{{end}}

{{define "flagged_columns"}}
filed_day, day, last_day, product, stars, suspect_group, excluded,
{{.Confident "findings.sentiment" ""}} AS all_sentiments,
{{.Mentions .SubjectColumn}} AS subjects, {{.Mentions (print .List ".sentiment")}} AS sentiments
{{end}}

{{/* Those of the chosen reviews that are suspect or excluded. */}}
{{define "flagged"}}
(
    SELECT {{template "flagged_columns" .}}
    FROM {{template "figures" .}} AND (suspect_group != '' OR excluded) {{if .HasStandingSums}} AND {{template "without_sums"}}{{end}}
    {{if .HasStandingSums}}
    UNION ALL
    SELECT copied.* EXCEPT written
    FROM
    (
        SELECT {{template "flagged_columns" .}}, written
        FROM suspect_figures FINAL
        WHERE {{template "filters" .}} AND (suspect_group != '' OR excluded) AND NOT {{template "without_sums"}}
    ) AS copied
    JOIN (SELECT filed_day, stamp FROM standing_sums FINAL WHERE version = @version) AS sums USING filed_day
    WHERE written >= stamp
    {{end}}
)
{{end}}
