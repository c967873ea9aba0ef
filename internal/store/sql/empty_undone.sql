INSERT INTO import_journal
    (version, topic, id, kind, kafka_topic, kafka_partition, kafka_offset, watermark, import, owner, linked, content, scored_by, precedence)
SELECT version, topic, id, kind, kafka_topic, kafka_partition, kafka_offset, watermark, import, owner, linked, '', scored_by, 2
FROM import_journal FINAL
WHERE version = @version AND has(@undone, import) AND content != ''
