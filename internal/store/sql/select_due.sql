-- A partition without a checkpoint has the offset 0. A linked id may lead to an undone import's entry.
WITH @marked AND precedence < 2 AND (toUnixTimestamp64Milli(stored_at) > @last_entry OR precedence = 1 AND kafka_offset >=
    arrayElement(CAST(@offsets, 'Array(Int64)'), indexOf(@partitions, concat(kafka_topic, '-', kafka_partition)))) AS new
SELECT topic, id
FROM import_journal
WHERE version = @version AND (topic > @topic OR topic = @topic AND id > @id)
GROUP BY version, topic, id
HAVING max(has(@newly_undone, import)) OR max(new) AND max(has(@undone, import) OR notEmpty(linked))
ORDER BY version, topic, id
LIMIT @most
SETTINGS optimize_aggregation_in_order = 1
