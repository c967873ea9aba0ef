-- The latest review of each partition that a topic's reviews come from, its backfills included.
SELECT kafka_topic, kafka_partition, max(kafka_offset), argMax(id, kafka_offset)
FROM review_rows
WHERE version = @version AND topic = @topic AND NOT erased
GROUP BY kafka_topic, kafka_partition
