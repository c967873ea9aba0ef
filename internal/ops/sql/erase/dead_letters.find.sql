-- A dead letter goes by its position, and by its review's id or, where that is unknown, its Kafka key.
SELECT DISTINCT if(has(@ids, position), position, name), position AS row_key
FROM
(
    SELECT
        if(review_id = '', ifNull(key, ''), review_id) AS name,
        concat(topic, '-', kafka_partition, '@', kafka_offset) AS position
    FROM dead_letters
    WHERE review_topic = @topic
)
WHERE has(@ids, name) OR has(@ids, position)
