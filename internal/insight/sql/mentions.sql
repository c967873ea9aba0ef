SELECT
    subject,
    sumIf(mentions, sentiment = 'positive') AS positive,
    sumIf(mentions, sentiment = 'neutral') AS neutral,
    sumIf(mentions, sentiment = 'negative') AS negative
FROM {{template "mention_counts" .}}
WHERE subject NOT IN @left_out
GROUP BY subject
QUALIFY @top = 0
    OR (positive > 0 AND row_number() OVER (ORDER BY positive DESC, subject) <= @top)
    OR (negative > 0 AND row_number() OVER (ORDER BY negative DESC, subject) <= @top)
ORDER BY positive + neutral + negative DESC, subject
