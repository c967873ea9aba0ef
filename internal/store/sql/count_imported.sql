SELECT import, uniqExact(kafka_partition, kafka_offset)
FROM import_journal
WHERE version = @version AND kind = 'message' AND has(@imports, import)
GROUP BY import
