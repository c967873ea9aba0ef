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
SELECT key, of_product, groupArray(side), groupArray(complaints)
FROM
(
    SELECT {{template "key" "code"}} AS key, if(@by_product, toString(product), '') AS of_product, {{template "side" .}} AS side, count() AS complaints
    {{template "coded" .}} AND {{template "complains" "code"}} AND side IN @sides
    GROUP BY key, of_product, side
)
GROUP BY key, of_product
HAVING key NOT IN CAST(@left_out_keys, 'Array(UInt64)') AND sum(complaints) >= 3
ORDER BY sum(complaints) DESC, key, of_product
LIMIT @limit
{{end}}
