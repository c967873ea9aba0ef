SELECT DISTINCT topic, id
FROM review_rows
WHERE version = @version AND key_hash != 0 AND key_hash IN (SELECT key_hash FROM wanted)
