-- Reviews that are alike are counted together.
SELECT
    product, assumeNotNull(stars) AS rated,
    countEqual(findings.sentiment, 'positive') AS praise, countEqual(findings.sentiment, 'negative') AS complaints,
    count()
FROM current_rows
WHERE version = @version AND stars IS NOT NULL AND status = 'scored'
GROUP BY product, rated, praise, complaints
