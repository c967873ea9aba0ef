SELECT topic, id, min(at) AS first_at, max(news) AS any_news
FROM review_changes
ARRAY JOIN topics AS topic, ids AS id
WHERE version = @version AND mark IN (SELECT mark FROM taken)
GROUP BY topic, id
ORDER BY topic, id
