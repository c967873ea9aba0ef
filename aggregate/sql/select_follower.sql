SELECT sequence, in_history, topic, id
FROM follower_places
WHERE version = @version AND name = @name
ORDER BY at DESC
LIMIT 1
