ALTER TABLE dead_letters DELETE WHERE has(@row_keys, concat(topic, '-', kafka_partition, '@', kafka_offset))
SETTINGS mutations_sync = 2
