{{/* docs/how-to/answer-reviews.md has these points in words. Those of a review's own words come from package urgency. */}}
{{define "for_standing"}}
(
    if(stars IS NULL, 1.25 * complaining, greatest(0, least(2, (4.5 - assumeNotNull(stars)) / 1.75)))
    + 0.5 * complaining + least(2.5, log2(1 + helpful_votes) / 2)
)
{{end}}

{{define "age"}}
greatest(0, toInt32(toDate32(@today)) - toInt32(filed_day)) AS age,
(0.75 + least(age, 7) / 28) * greatest(0, least(1, (365 - age) / 335)) AS for_age
{{end}}

{{/* The reviews that an editor has marked as handled. */}}
{{define "handled"}}
SELECT topic, review_id FROM standing_edits WHERE area = 'answers' GROUP BY topic, review_id HAVING argMax(action, sequence) = 'handle'
{{end}}

{{define "is_listed"}}@handled = (review IN (SELECT cityHash64(topic, review_id) FROM ({{template "handled"}}))){{end}}

{{/*
    Each day that has reviews on the list: the most urgency that one of them can have, and how many there are.
    Only the handled reviews' ids are read.
*/}}
{{define "urgent_days"}}
WITH {{template "age"}}
SELECT toString(filed_day), round(max(points) + for_age, 3) AS most, if(@handled, sum(done), toUInt64(sum(n) - sum(done))) AS listed
FROM
(
    SELECT filed_day, max({{template "for_standing"}}) AS points, sum(reviews) AS n, toUInt64(0) AS done
    FROM {{template "waiting" .}}
    GROUP BY filed_day

    UNION ALL

    SELECT filed_day, 0, 0, count()
    FROM {{template "figures" .}} AND {{template "waits"}} AND
    {{if .Live}}(topic, id) IN ({{template "handled"}}){{else}}
    (filed_day, topic, id) IN
    (
        SELECT addDays(toDate32('1970-01-01'), day), topic, id
        FROM review_places
        WHERE version = @version AND (topic, id) IN ({{template "handled"}})
    )
    {{end}}
    GROUP BY filed_day

    UNION ALL

    {{/* This may take in more reviews than the filter does. A day is then only read in vain. */}}
    SELECT filed_day, max(for_words + {{template "for_standing"}}), 0, 0
    FROM review_urgency FINAL
    WHERE version = @version AND for_words > 0 AND {{template "is_listed"}}
        {{if .HasPeriod}} AND filed_day BETWEEN toDate32(@read_from) AND toDate32(@read_to){{end}}
        {{if .Sources}} AND source IN @sources{{end}}
        {{if .Products}} AND product IN @products{{end}}
        {{if .Languages}} AND language IN @languages{{end}}
        {{if .Stars}} AND toInt64(greatest(1, floor(ifNull(stars, 0) + 0.5))) IN @stars{{end}}
        {{if .Attributes}} AND hasAny(attribute_hashes, arrayMap(a -> CRC32(a), @attributes)){{end}}
    GROUP BY filed_day
)
GROUP BY filed_day
HAVING listed > 0
ORDER BY most DESC, filed_day DESC
{{end}}

{{/* The list, as far as some days have it. */}}
{{define "answer_first"}}
WITH {{template "age"}}
SELECT
    topic, id, round(for_words + {{template "for_standing"}} + for_age, 3) AS urgency, toString(filed_day),
    toInt64(if(span = 0, age, -1))
FROM
(
    SELECT filed_day, span, topic, id, cityHash64(topic, id) AS review, stars, complaining, helpful_votes
    FROM {{template "figures" .}} AND filed_day IN @days AND {{template "waits"}} AND {{template "is_listed"}}
) AS waiting
LEFT JOIN
(
    SELECT filed_day, review, for_words FROM review_urgency FINAL WHERE version = @version AND filed_day IN @days
) AS weighed USING (filed_day, review)
ORDER BY urgency DESC, filed_day DESC, topic, id
LIMIT @limit OFFSET @offset
SETTINGS join_use_nulls = 0
{{end}}

{{define "ranked_reviews"}}
SELECT
    topic, id, product, source, stars, ifNull(toString(day), '') AS date, time_precision, attributes, status, language,
    {{.TextColumns}}, toBool(notEmpty(corrected_sentences)) AS corrected,
    link, replied, helpful_votes, suspect_group, excluded, ifNull(toString(toDate32(replied_at, 'UTC')), '') AS replied_on
FROM corrected_rows
WHERE version = @version AND topic IN @topics AND id IN @ids
{{end}}

{{define "replies"}}
WITH sumIf(n, minutes >= 0) AS timed
SELECT
    multiIf(grouping(monday) = 0, 'week', grouping(rounded) = 0, 'stars', 'all'),
    if(monday = 0, '', toString(addDays(toDate32('1970-01-01'), monday))), rounded,
    sumIf(n, NOT known), sumIf(n, known), sumIf(n, answered),
    if(timed > 0, quantileExactWeightedIf(0.5)(minutes, n, minutes >= 0) / 60, -1),
    toBool(2 * sumIf(n, minutes >= 0 AND by_day) > timed)
FROM
(
    {{/* Day 4 was a Monday, and day 0 was none. */}}
    SELECT
        toInt32(if(span = 0, toInt32(filed_day) - positiveModulo(toInt32(filed_day) - 4, 7), 0)) AS monday,
        rounded, known, answered, minutes, by_day, sum(reviews) AS n
    FROM {{template "reply_counts" .}}
    GROUP BY monday, rounded, known, answered, minutes, by_day
)
GROUP BY GROUPING SETS ((), (monday), (rounded))
ORDER BY monday, rounded
{{end}}
