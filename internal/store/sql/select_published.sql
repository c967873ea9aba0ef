SELECT topic, kafka_partition, toInt64(next_offset) FROM output_checkpoints FINAL WHERE output_topic = @output
