-- A pause counts for as long as the checkpoint stands where it began.
SELECT topic, kafka_partition, kind, min(from_offset), max(to_offset), argMax(detail, at), max(at) AS latest
FROM incidents FINAL
WHERE version = @version AND if(kind = 'paused',
    (topic, kafka_partition, from_offset) IN (SELECT topic, kafka_partition, toInt64(next_offset) FROM checkpoints FINAL WHERE version = @version),
    at > now() - @seconds)
GROUP BY topic, kafka_partition, kind
ORDER BY topic, kafka_partition, kind
