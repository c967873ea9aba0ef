SELECT uniqExact(topic, id)
FROM
(
    SELECT topic, id FROM review_rows WHERE NOT erased AND (topic, id) IN (SELECT topic, id FROM erasures)
    UNION ALL
    SELECT review_topic, arrayJoin([if(review_id = '', ifNull(key, ''), review_id), concat(topic, '-', kafka_partition, '@', kafka_offset)]) AS name
    FROM dead_letters
    WHERE (review_topic, name) IN (SELECT topic, id FROM erasures)
)
