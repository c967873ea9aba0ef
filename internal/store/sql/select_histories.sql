-- Without FINAL, only the blocks that hold a wanted row are read.
SELECT topic, id, kafka_topic, kafka_partition, kafka_offset, watermark, as_of, deleted, erased, status, history, key_hash,
    generation
FROM review_rows
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
ORDER BY `order` DESC, stored_at DESC
LIMIT 1 BY topic, id
