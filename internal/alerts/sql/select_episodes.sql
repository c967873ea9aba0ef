-- The column kind holds the grouping, such as aspect, and subject holds an id.
SELECT kind, subject, product, number, toString(opened), closed
FROM alert_episodes FINAL
WHERE audience = @audience
ORDER BY number DESC
LIMIT 1 BY kind, subject, product
