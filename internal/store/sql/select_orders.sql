SELECT topic, id, bitShiftRight(max(`order`), 1)
FROM review_rows
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
GROUP BY topic, id
