SELECT topic, id, bitShiftRight(`order`, 1), generation, change_columns, title, ifNull(body, text)
FROM review_rows FINAL
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
