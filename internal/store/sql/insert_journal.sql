INSERT INTO import_journal
    (version, topic, id, kind, kafka_topic, kafka_partition, kafka_offset, watermark, import, owner, linked, content, scored_by, precedence)
