{{define "side_volumes"}}
SELECT toString(product) AS of_product, {{template "side" .}} AS side, count() AS reviews
FROM {{template "rows" .}}
WHERE side != ''{{if eq .Across "language"}} AND status != 'unsupported_language'{{end}}
GROUP BY of_product, side
ORDER BY reviews DESC, of_product, side
LIMIT @limit
{{end}}

{{/* Subjects are kept by their complaints on all sides together, so the choice favours none that stands out. */}}
{{define "side_complaints"}}
SELECT subject, of_product, groupArray(side), groupArray(complaints)
FROM
(
    SELECT subject, if(@by_product, toString(product), '') AS of_product, {{template "side" .}} AS side, count() AS complaints
    FROM {{template "mention_counts" .}}
    WHERE sentiment = 'negative' AND reviews AND side IN @sides
    GROUP BY subject, of_product, side
)
GROUP BY subject, of_product
HAVING subject NOT IN @left_out AND sum(complaints) >= 3
ORDER BY sum(complaints) DESC, subject, of_product
LIMIT @limit
{{end}}
