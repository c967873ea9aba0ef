INSERT INTO day_sums (version, list, filed_day, stamp, floor, mentions)
SELECT @version, list, filed_day, @stamp, @floor, rows
FROM (SELECT arrayJoin(['category', 'theme']) AS list, toDate32(arrayJoin(@days)) AS filed_day) AS days
LEFT JOIN
(
    SELECT list, filed_day, groupArray((span, toString(source), toString(subject), toString(sentiment), rank, n)) AS rows
    FROM
    (
        SELECT 'category' AS list, filed_day, span, source, subject, sentiment, rank, count() AS n
        FROM {{template "of_days"}}
        ARRAY JOIN findings.category AS subject, findings.sentiment AS sentiment, findings.category_rank AS rank
        WHERE rank > 0
        GROUP BY filed_day, span, source, subject, sentiment, rank
        UNION ALL
        SELECT 'theme', filed_day, span, source, subject, sentiment, rank, count()
        FROM {{template "of_days"}}
        ARRAY JOIN themed.theme AS subject, themed.sentiment AS sentiment, themed.theme_rank AS rank
        GROUP BY filed_day, span, source, subject, sentiment, rank
    )
    GROUP BY list, filed_day
) AS found USING (list, filed_day)
SETTINGS join_use_nulls = 0
