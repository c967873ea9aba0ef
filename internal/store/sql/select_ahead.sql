SELECT kafka_partition, min(kafka_offset) AS first, watermark
FROM review_rows
WHERE version = @version AND kafka_topic = @topic AND NOT erased AND has(@partitions, kafka_partition)
    AND kafka_offset >= arrayElement(@offsets, indexOf(@partitions, kafka_partition))
GROUP BY kafka_partition, watermark
ORDER BY first
