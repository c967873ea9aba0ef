SELECT topic, kafka_partition, toInt64(next_offset), watermark, stored_at FROM checkpoints FINAL WHERE version = @version
