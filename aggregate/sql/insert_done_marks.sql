INSERT INTO review_changes (version, mark, shard_key, done)
SELECT version, mark, shard_key, true
FROM review_changes
WHERE version = @version AND mark IN (SELECT mark FROM taken) AND NOT done
