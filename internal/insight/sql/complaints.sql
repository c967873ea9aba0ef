-- Subjects are kept by their complaints in both periods together, so the choice favours none that rose.
SELECT subject, product, countIf({{template "in" "now"}}) AS recent, countIf({{template "in" "before"}}) AS earlier
FROM {{template "rows" .}}
ARRAY JOIN arrayDistinct(arrayFilter((s, sentiment) -> sentiment = 'negative', subjects, sentiments)) AS subject
GROUP BY GROUPING SETS ((subject), (subject, product))
HAVING subject NOT IN @left_out AND recent + earlier >= 3 AND (grouping(product) = 1 OR product != '')
ORDER BY recent + earlier DESC, subject, product
LIMIT @limit
