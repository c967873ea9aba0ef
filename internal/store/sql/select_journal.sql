SELECT topic, id, toString(kind), kafka_topic, kafka_partition, kafka_offset, watermark, import, owner, linked, content, scored_by
FROM import_journal FINAL
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
ORDER BY topic, id, kind, kafka_topic, kafka_partition, kafka_offset
