-- The ids of which any part still holds something, and the positions of their dead letters.
SELECT DISTINCT id, '' FROM review_rows WHERE topic = @topic AND has(@ids, id) AND NOT erased
UNION ALL
SELECT DISTINCT if(has(@ids, place), place, name), place
FROM
(
    SELECT if(review_id = '', ifNull(key, ''), review_id) AS name, concat(topic, '-', kafka_partition, '@', kafka_offset) AS place
    FROM dead_letters
    WHERE review_topic = @topic
)
WHERE has(@ids, name) OR has(@ids, place)
