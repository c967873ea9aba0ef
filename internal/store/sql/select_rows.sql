-- The columns are those of rowColumns in codec.go.
SELECT %s
FROM review_rows FINAL
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
ORDER BY topic, id
