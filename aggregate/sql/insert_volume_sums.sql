-- A day that has lost all its reviews gets an empty row.
INSERT INTO day_sums (version, list, filed_day, stamp, floor, reviews, volumes)
SELECT @version, 'volume', filed_day, @stamp, @floor, total, rows
FROM (SELECT toDate32(arrayJoin(@days)) AS filed_day) AS days
LEFT JOIN
(
    SELECT filed_day, sum(sums.3) AS total, groupArray(sums) AS rows
    FROM
    (
        SELECT filed_day, (
            span, toString(source), count(), count(stars), sum(ifNull(stars, 0)), countIf(praising), countIf(complaining),
            countIf(sentences_with_triplet = 0), countIf(status = 'empty'), countIf(status = 'failed'),
            countIf(status = 'unsupported_language'), sum(sentence_count), sum(sentences_with_triplet)) AS sums
        FROM {{template "of_days"}}
        GROUP BY filed_day, span, source
    )
    GROUP BY filed_day
) AS found USING filed_day
SETTINGS join_use_nulls = 0
