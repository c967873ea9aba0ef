SELECT * FROM
(
    SELECT topic, id, bitShiftRight(`order`, 1), false, toInt64(length(text))
    FROM review_rows FINAL
    WHERE version = @version AND NOT deleted AND text != ''
    ORDER BY rand()
    LIMIT @most
)
ORDER BY topic, id
