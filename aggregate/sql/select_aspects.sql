SELECT
    aspect,
    sumIf(mentions, sentiment = 'positive') AS positive,
    sumIf(mentions, sentiment = 'neutral') AS neutral,
    sumIf(mentions, sentiment = 'negative') AS negative
FROM product_aspect_monthly_rollup
WHERE version = (SELECT any(version) FROM active_version)
    AND (@product = '' OR product = @product) AND (@source = '' OR source = @source)
    AND aspect NOT IN (SELECT aspect FROM hidden_aspects)
GROUP BY aspect
QUALIFY @top = 0
    OR (positive > 0 AND row_number() OVER (ORDER BY positive DESC, aspect) <= @top)
    OR (negative > 0 AND row_number() OVER (ORDER BY negative DESC, aspect) <= @top)
ORDER BY positive + neutral + negative DESC, aspect
