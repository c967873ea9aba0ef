SELECT topic, kafka_partition, toInt64(next_offset), watermark FROM checkpoints FINAL WHERE version = @version
