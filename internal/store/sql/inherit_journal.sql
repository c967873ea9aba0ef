-- An entry that the version writes itself has a higher precedence.
INSERT INTO import_journal
    (version, topic, id, kind, kafka_topic, kafka_partition, kafka_offset, watermark, import, owner, linked, content, scored_by, precedence)
WITH has(@undone, import) AS undone, indexOf(@partitions, concat(kafka_topic, '-', kafka_partition)) AS place
SELECT @version, topic, id, kind, kafka_topic, kafka_partition, kafka_offset, watermark, import, owner, linked,
    if(undone, '', content), scored_by, 0
FROM import_journal FINAL
WHERE version = @source
    AND (undone OR place = 0 OR kafka_offset < arrayElement(CAST(@offsets, 'Array(Int64)'), place))
    AND (content = '' OR (topic, owner) GLOBAL NOT IN (SELECT topic, id FROM erasures))
