INSERT INTO review_rows (
    version, topic, id, kafka_topic, kafka_partition, kafka_offset, watermark, received_at, as_of, deleted, erased, status,
    product, source, rating, rating_max, time, time_precision, attributes, title, body, text, change_columns,
    sentences.start, sentences.end,
    triplets.sentence, triplets.aspect, triplets.aspect_start, triplets.aspect_end,
    triplets.opinion_start, triplets.opinion_end, triplets.sentiment, triplets.confidence,
    overall.sentence, overall.opinion_start, overall.opinion_end, overall.sentiment, overall.confidence,
    counts.aspect, counts.sentiment, counts.mentions
)
