-- The row that an undo leaves in place of a review has no record, and no kafka_topic.
SELECT name, kafka_partition, min(kafka_offset)
FROM
(
    SELECT kafka_topic AS name, kafka_partition, kafka_offset FROM review_rows WHERE version = @version AND NOT erased AND kafka_topic != ''
    UNION ALL
    SELECT topic, kafka_partition, kafka_offset FROM dead_letters WHERE version = @version
)
GROUP BY name, kafka_partition
