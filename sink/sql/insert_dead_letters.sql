INSERT INTO dead_letters (
    version, topic, kafka_partition, kafka_offset, watermark, received_at,
    review_topic, review_id, reason, key, value, headers.key, headers.value, shortened, resolved
)
