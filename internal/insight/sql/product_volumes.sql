-- The row without a product is that of all products.
SELECT product, countIf({{template "in" "now"}}), countIf({{template "in" "before"}})
FROM {{template "rows" .}}
GROUP BY GROUPING SETS ((), (product))
HAVING grouping(product) = 1 OR (product != '' AND product IN @named)
