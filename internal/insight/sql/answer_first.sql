{{/* The reviews without a known reply that are handled, or else those that are not. */}}
{{define "unanswered"}}
(
    SELECT * FROM {{template "rows" .}}
    WHERE NOT ifNull(replied, false) AND status != 'failed' AND @handled = ((topic, id) IN
    (
        SELECT topic, review_id FROM standing_edits
        WHERE area = 'answers'
        GROUP BY topic, review_id
        HAVING argMax(action, sequence) = 'handle'
    ))
)
{{end}}

{{define "count_unanswered"}}
SELECT count() FROM {{template "unanswered" .}}
{{end}}

{{/* docs/answers.md has these points in words. Those of a review's own words come from package urgency. */}}
{{define "answer_first"}}
WITH
    if(stars IS NULL, 1.25 * complaining, greatest(0, least(2, (4.5 - assumeNotNull(stars)) / 1.75))) AS for_stars,
    least(2.5, log2(1 + helpful_votes) / 2) AS for_votes,
    greatest(0, toInt32(toDate32(@today)) - toInt32(filed_day)) AS age,
    (0.75 + least(age, 7) / 28) * greatest(0, least(1, (365 - age) / 335)) AS for_age
SELECT
    topic, id, round(for_words + 0.5 * complaining + for_stars + for_votes + for_age, 3) AS urgency,
    toInt64(if(ifNull(day = last_day, false), age, -1))
FROM (SELECT *, cityHash64(topic, id) AS review FROM {{template "unanswered" .}}) AS waiting
LEFT JOIN
(
    SELECT cityHash64(topic, id) AS review, points AS for_words
    FROM review_urgency FINAL
    WHERE version = @version AND points > 0
) AS weighed USING (review)
ORDER BY urgency DESC, filed_day DESC, topic, id
LIMIT @limit OFFSET @offset
{{end}}

{{/*
    A review that is dated by day is stored at midnight in UTC. One that was edited after its answer has no time to it,
    and nor has one that is dated by month.
*/}}
{{define "replies"}}
SELECT
    multiIf(grouping(week) = 0, 'week', grouping(rounded) = 0, 'stars', 'all'), week, rounded,
    countIf(replied IS NULL), count(replied), countIf(ifNull(replied, false)),
    if(countIf(hours >= 0) > 0, quantileExactIf(0.5)(hours, hours >= 0), -1),
    toBool(2 * countIf(hours >= 0 AND by_day) > countIf(hours >= 0))
FROM
(
    SELECT
        replied,
        if(ifNull(day = last_day, false), toString(addDays(filed_day, 1 - toDayOfWeek(filed_day))), '') AS week,
        toInt64(if(stars IS NULL, 0, greatest(1, floor(assumeNotNull(stars) + 0.5)))) AS rounded,
        ifNull(replied_precision = 'day' OR toUnixTimestamp64Milli(time) % 86400000 = 0, false) AS by_day,
        toFloat64(ifNull(multiIf(
            day != last_day OR replied_precision = 'month', NULL,
            by_day, 24 * (toInt32(toDate32(replied_at, 'UTC')) - toInt32(day)),
            (toUnixTimestamp64Milli(replied_at) - toUnixTimestamp64Milli(time)) / 3600000), -1)) AS hours
    FROM {{template "rows" .}}
)
GROUP BY GROUPING SETS ((), (week), (rounded))
ORDER BY week, rounded
{{end}}
