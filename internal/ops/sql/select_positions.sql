-- The records that a version knows some reviews to have come from. Merges drop those of earlier edits.
SELECT toString(kafka_topic), kafka_partition, kafka_offset
FROM review_rows
WHERE version = @version AND topic = @topic AND has(@ids, id) AND NOT erased AND kafka_topic != ''
UNION DISTINCT
SELECT toString(topic), kafka_partition, kafka_offset
FROM dead_letters
WHERE version = @version AND review_topic = @topic
    AND (has(@ids, if(review_id = '', ifNull(key, ''), review_id)) OR has(@ids, concat(topic, '-', kafka_partition, '@', kafka_offset)))
