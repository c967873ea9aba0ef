INSERT INTO dead_letters
SELECT d.* REPLACE (@version AS version)
FROM (SELECT * FROM dead_letters FINAL WHERE version = @source) AS d
INNER JOIN noted AS n ON n.topic = toString(d.topic) AND n.kafka_partition = d.kafka_partition
WHERE d.kafka_offset < n.next_offset
    AND (d.review_topic, if(d.review_id = '', ifNull(d.key, ''), d.review_id)) NOT IN (SELECT topic, id FROM erasures)
    AND (d.review_topic, concat(d.topic, '-', d.kafka_partition, '@', d.kafka_offset)) NOT IN (SELECT topic, id FROM erasures);
INSERT INTO topic_ids (version, topic, topic_id, at)
SELECT @version, topic, topic_id, at FROM topic_ids WHERE version = @source;
-- The checkpoints go last, and in one part: with them, the version claims to have all before them.
INSERT INTO checkpoints (version, topic, kafka_partition, next_offset, watermark)
SELECT @version, topic, kafka_partition, next_offset, watermark FROM noted
