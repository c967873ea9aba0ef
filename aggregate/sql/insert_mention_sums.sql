-- Overall opinions are not added up, since few phrases repeat. In the order of their codes, sums compress well.
INSERT INTO day_sums (version, list, filed_day, stamp, floor, mentions.code, mentions.source, mentions.span, mentions.n)
SELECT @version, list, filed_day, @stamp, @floor, rows.1, rows.2, rows.3, rows.4
FROM (SELECT arrayJoin(['aspect', 'category', 'theme']) AS list, toDate32(arrayJoin(@days)) AS filed_day) AS days
LEFT JOIN
(
    SELECT list, filed_day, arraySort(row -> row.1, groupArray((code, toString(source), span, n))) AS rows
    FROM
    (
        SELECT 'aspect' AS list, filed_day, span, source, code, count() AS n
        FROM {{template "of_days"}}
        ARRAY JOIN findings.code AS code
        WHERE NOT bitTest(code, 7)
        GROUP BY filed_day, span, source, code
        UNION ALL
        SELECT 'category', filed_day, span, source, code, count()
        FROM {{template "of_days"}}
        ARRAY JOIN findings.category_code AS code
        WHERE code > 0
        GROUP BY filed_day, span, source, code
        UNION ALL
        SELECT 'theme', filed_day, span, source, code, count()
        FROM {{template "of_days"}}
        ARRAY JOIN themed.code AS code
        GROUP BY filed_day, span, source, code
    )
    GROUP BY list, filed_day
) AS found USING (list, filed_day)
SETTINGS join_use_nulls = 0
