INSERT INTO attempts (version, topic, kafka_partition, scope, from_offset, to_offset, attempt, survived)
