SELECT day, scope, topic, id, last_day, stars, read, complains, specific, words, traits
FROM suspect_traits FINAL
WHERE version = @version AND (day, scope) IN (SELECT day, scope FROM wanted) AND NOT gone
ORDER BY day, scope
