-- It adds up what internal/insight/sql/standing.sql works out for the reviews of other days, and a test compares them.
-- A day that has lost all its reviews gets an empty row.
INSERT INTO standing_sums
SELECT
    @version, filed_day, @stamp, @floor, w.1, w.2, w.3, w.4, w.5, w.6, w.7,
    r.1, r.2, r.3, r.4, r.5, r.6, r.7, r.8, r.9, p.1, p.2, p.3, p.4, p.5, p.6
FROM (SELECT toDate32(arrayJoin(@days)) AS filed_day) AS days
LEFT JOIN
(
    SELECT
        filed_day,
        groupArrayIf((span, site, suspect, its_stars, complaining, votes, n), is_waiting AND waits) AS w,
        groupArrayIf((span, site, suspect, rounded, known, answered, minutes, by_day, n), is_reply) AS r,
        groupArrayIf((span, site, name, n, rated, stars_sum), NOT is_waiting AND NOT is_reply) AS p
    FROM
    (
        SELECT
            filed_day, span, toString(source) AS site, suspect, waits, its_stars, complaining,
            rounded, known, answered, minutes, by_day, toString(product) AS name,
            grouping(waits) = 0 AS is_waiting, grouping(known) = 0 AS is_reply,
            count() AS n, max(helpful_votes) AS votes, count(stars) AS rated, sum(ifNull(stars, 0)) AS stars_sum
        FROM
        (
            WITH toInt64(ifNull(multiIf(
                span != 0 OR replied_precision = 'month', NULL,
                by_day, 86400 * (toInt32(toDate32(replied_at, 'UTC')) - toInt32(filed_day)),
                intDiv(toUnixTimestamp64Milli(replied_at) - toUnixTimestamp64Milli(time), 1000)), -1)) AS seconds
            SELECT
                filed_day, span, source, product, stars, stars AS its_stars, complaining, helpful_votes,
                suspect_group != '' AS suspect, NOT answered AND status != 'failed' AS waits,
                toUInt8(if(stars IS NULL, 0, greatest(1, floor(assumeNotNull(stars) + 0.5)))) AS rounded,
                replied IS NOT NULL AS known, ifNull(replied, false) AS answered,
                toInt32(multiIf(
                    seconds < 0, -1, seconds = 0, 0, seconds < 7200, 5 * greatest(1, intDiv(seconds + 150, 300)),
                    seconds < 172800, 60 * intDiv(seconds + 1800, 3600), 1440 * intDiv(seconds + 43200, 86400))) AS minutes,
                ifNull(replied_precision = 'day' OR toUnixTimestamp64Milli(time) % 86400000 = 0, false) AS by_day
            FROM {{template "of_days"}}
        )
        GROUP BY GROUPING SETS (
            (filed_day, span, source, suspect, waits, its_stars, complaining),
            (filed_day, span, source, suspect, rounded, known, answered, minutes, by_day),
            (filed_day, span, source, product))
    )
    GROUP BY filed_day
) AS found USING filed_day
SETTINGS join_use_nulls = 0
