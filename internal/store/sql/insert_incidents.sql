INSERT INTO incidents (version, topic, kafka_partition, kind, from_offset, to_offset, detail)
