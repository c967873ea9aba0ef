INSERT INTO output_checkpoints (output_topic, topic, kafka_partition, next_offset)
