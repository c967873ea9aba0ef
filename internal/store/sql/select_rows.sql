-- The last four arrays have the triplets first, and then the overall opinions.
SELECT
    topic, id, kafka_topic, kafka_partition, kafka_offset, watermark, received_at, as_of, deleted, erased, status,
    product, source, rating, rating_max, time, time_precision, attributes, title, ifNull(body, text), text, change_columns,
    arrayMap((a, b) -> [a, b], sentences.start, sentences.end),
    arrayConcat(
        arrayMap((s, a, b, c, d) -> [s, a, b, c, d],
            triplets.sentence, triplets.opinion_start, triplets.opinion_end, triplets.aspect_start, triplets.aspect_end),
        arrayMap((s, a, b) -> [s, a, b], overall.sentence, overall.opinion_start, overall.opinion_end)),
    triplets.aspect,
    CAST(arrayConcat(triplets.sentiment, overall.sentiment), 'Array(String)'),
    arrayConcat(triplets.confidence, overall.confidence)
FROM review_rows FINAL
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
ORDER BY topic, id
