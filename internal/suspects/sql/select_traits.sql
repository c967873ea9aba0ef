SELECT day, scope, topic, id, last_day, stars, read, complains, specific, words, traits
FROM suspect_traits FINAL
WHERE version = @version AND (scope, day) IN (SELECT scope, day FROM wanted) AND NOT gone
ORDER BY scope, day
