WITH assumeNotNull(stars) AS rating, {{template "in" "now"}} AS recent
SELECT
    if(place <= @limit, value, '') AS name,
    sum(now_count), sum(now_sum), sum(now_squares), sum(before_count), sum(before_sum), sum(before_squares)
FROM
(
    SELECT
        {{if .Across}}{{.Across}}{{else}}attributes[@key]{{end}} AS value,
        toFloat64(countIf(recent)) AS now_count, sumIf(rating, recent) AS now_sum, sumIf(rating * rating, recent) AS now_squares,
        toFloat64(countIf(NOT recent)) AS before_count, sumIf(rating, NOT recent) AS before_sum, sumIf(rating * rating, NOT recent) AS before_squares,
        row_number() OVER (ORDER BY value = '', count() DESC, value) AS place
    FROM {{template "rows" .}}
    WHERE stars IS NOT NULL AND (recent OR {{template "in" "before"}})
    GROUP BY value
)
GROUP BY name
