SELECT subject, {{.Across}} AS side, {{template "tally" "true"}}
FROM {{template "facts" .}}
GROUP BY subject, side
HAVING subject NOT IN @left_out
ORDER BY sum(sum(firsts)) OVER (PARTITION BY subject) DESC, subject
LIMIT @limit
