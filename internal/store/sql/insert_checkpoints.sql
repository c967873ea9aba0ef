-- A checkpoint moves only over a span that starts at or before it, and whose last row and last
-- dead letter are there. After a restore one of those fails, and it stays behind.
INSERT INTO checkpoints (version, topic, kafka_partition, next_offset, watermark)
SELECT @version, s.topic, s.kafka_partition, s.next_offset, s.watermark
FROM spans AS s
LEFT JOIN
(
    SELECT toString(topic) AS name, kafka_partition, toInt64(max(next_offset)) AS reached, true AS known
    FROM checkpoints
    WHERE version = @version
    GROUP BY name, kafka_partition
) AS c ON c.name = s.topic AND c.kafka_partition = s.kafka_partition
LEFT JOIN
(
    SELECT toString(topic) AS name, id, bitShiftRight(max(`order`), 1) AS held
    FROM review_rows
    WHERE version = @version AND (topic, id) IN (SELECT review_topic, review_id FROM spans)
    GROUP BY name, id
) AS r ON r.name = s.review_topic AND r.id = s.review_id
WHERE s.from_offset <= c.reached AND (s.next_offset > c.reached OR NOT c.known)
    AND r.held >= s.review_order
    AND (s.letter_offset < 0 OR (s.topic, s.kafka_partition, s.letter_offset) IN
    (
        SELECT toString(topic), kafka_partition, kafka_offset
        FROM dead_letters
        WHERE version = @version AND (topic, kafka_partition, kafka_offset) IN (SELECT topic, kafka_partition, letter_offset FROM spans)
    ))
SETTINGS join_use_nulls = 0
