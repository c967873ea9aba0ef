SELECT topic, kafka_partition, kafka_offset, watermark, received_at, review_topic, review_id, reason, key, value, headers.key, headers.value, shortened
FROM dead_letters FINAL
WHERE version = @version AND NOT resolved
    AND (topic, kafka_partition, kafka_offset) > (@topic, @partition, @offset)
    AND (empty(@topics) OR has(@topics, topic))
    AND (empty(@positions) OR has(@positions, concat(topic, '-', kafka_partition, '@', kafka_offset)))
    AND positionCaseInsensitiveUTF8(reason, @reason) > 0
ORDER BY topic, kafka_partition, kafka_offset
LIMIT @most
