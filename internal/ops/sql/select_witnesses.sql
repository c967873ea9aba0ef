-- The latest review of each partition that a topic's reviews come from, its backfills included.
-- A deleted row serves only if there is no other, since it may stand for another id than its record has.
SELECT kafka_topic, kafka_partition, argMax(kafka_offset, (NOT deleted, kafka_offset)), argMax(id, (NOT deleted, kafka_offset))
FROM review_rows
WHERE version = @version AND topic = @topic AND NOT erased AND kafka_topic != ''
GROUP BY kafka_topic, kafka_partition
