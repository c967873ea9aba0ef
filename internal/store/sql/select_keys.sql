SELECT topic, id, bitShiftRight(`order`, 1), toBool(status = 'failed'),
    toInt64(length(text) + length(ifNull(body, '')) + length(change_columns) + byteSize(attributes))
FROM review_rows FINAL
WHERE version = @version AND (topic > @topic OR topic = @topic AND id > @id)
    AND (@kafka_topic = '' OR kafka_topic = @kafka_topic AND kafka_partition = @partition AND kafka_offset >= @from AND kafka_offset < @to)
ORDER BY version, topic, id
LIMIT @most
