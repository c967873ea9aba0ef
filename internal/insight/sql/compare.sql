SELECT subject, {{template "side" .}} AS side, {{template "tally" "true"}}
FROM {{template "mention_counts" .}}
GROUP BY subject, side
HAVING subject NOT IN @left_out
ORDER BY sum(sum(distinct_reviews)) OVER (PARTITION BY subject) DESC, subject
LIMIT @limit
