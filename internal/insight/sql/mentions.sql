SELECT
    subject,
    sumIf(mentions, sentiment = 'positive') AS positive,
    sumIf(mentions, sentiment = 'neutral') AS neutral,
    sumIf(mentions, sentiment = 'negative') AS negative
{{if .Products}}
-- This roll-up has no days, which a summary of all time does not need. It spares reading the reviews.
FROM (SELECT aspect AS subject, sentiment, mentions FROM product_aspect_monthly_rollup WHERE {{template "filters" .}})
{{else}}
FROM {{template "mention_counts" .}}
{{end}}
WHERE subject NOT IN @left_out
GROUP BY subject
QUALIFY @top = 0
    OR (positive > 0 AND row_number() OVER (ORDER BY positive DESC, subject) <= @top)
    OR (negative > 0 AND row_number() OVER (ORDER BY negative DESC, subject) <= @top)
ORDER BY positive + neutral + negative DESC, subject
