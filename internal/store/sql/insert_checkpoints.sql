INSERT INTO checkpoints (version, topic, kafka_partition, next_offset, watermark)
