SELECT toString(scope), from_offset, to_offset
FROM attempts FINAL
WHERE version = @version AND topic = @topic AND kafka_partition = @partition AND to_offset > @from AND NOT survived
