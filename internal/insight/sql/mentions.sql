SELECT
    aspect,
    countIf(sentiment = 'positive') AS positive, countIf(sentiment = 'neutral') AS neutral, countIf(sentiment = 'negative') AS negative
FROM (SELECT * FROM {{template "figures" .}})
ARRAY JOIN findings.aspect AS aspect, findings.sentiment AS sentiment, findings.aspect_rank AS rank
WHERE rank > 0
GROUP BY aspect
HAVING aspect NOT IN @left_out
QUALIFY @top = 0
    OR (positive > 0 AND row_number() OVER (ORDER BY positive DESC, aspect) <= @top)
    OR (negative > 0 AND row_number() OVER (ORDER BY negative DESC, aspect) <= @top)
ORDER BY positive + neutral + negative DESC, aspect
