SELECT name, kafka_partition, min(kafka_offset)
FROM
(
    SELECT kafka_topic AS name, kafka_partition, kafka_offset FROM review_rows WHERE version = @version AND NOT erased
    UNION ALL
    SELECT topic, kafka_partition, kafka_offset FROM dead_letters WHERE version = @version
)
GROUP BY name, kafka_partition
