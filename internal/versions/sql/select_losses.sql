-- a is a review's row in the active version, and b in the other. Their watermarks can differ
-- where Kafka dropped records between the two readings, so within a partition offsets decide.
-- A row that has moved only says that its review is under another id. A failure is no edit, though in
-- release 0.1.0 it replaced the good state.
WITH
    concat(a.kafka_topic, '-', a.kafka_partition) AS place,
    NOT has(@topics, a.kafka_topic) OR a.kafka_offset < arrayElement(CAST(@offsets, 'Array(Int64)'), indexOf(@partitions, place)) AS due,
    in_b AND a.kafka_topic = b.kafka_topic AND a.kafka_partition = b.kafka_partition AS together,
    together AND a.kafka_offset = b.kafka_offset AS same,
    due AND a.counts AND (NOT in_b OR b.failed OR same AND NOT b.counts AND NOT b.moved) AS lost,
    due AND in_b AND NOT (a.failed OR b.failed OR b.moved) AND (a.counts OR b.counts)
        AND if(together, b.kafka_offset < a.kafka_offset, b.rank < a.rank) AS outdated
SELECT countIf(lost), countIf(outdated), anyIf(id, lost OR outdated), sumIf(a.triplets, same AND NOT b.moved), sumIf(b.triplets, same)
FROM
(
    SELECT id, anyIf(state, version = @active) AS a, anyIf(state, version = @version) AS b, max(version = @version) AS in_b
    FROM
    (
        SELECT version, topic, id, erased,
            CAST((kafka_topic, kafka_partition, kafka_offset, `order`, NOT deleted AND status != 'failed', arrayCount(e -> e > 0, findings.aspect_end),
                    status = 'failed', deleted AND JSONHas(history, 'moved_to')),
                'Tuple(kafka_topic String, kafka_partition Int32, kafka_offset Int64, rank UInt256, counts Bool, triplets UInt64, failed Bool, moved Bool)') AS state
        FROM review_rows FINAL
        WHERE version IN (@active, @version)
    )
    GROUP BY topic, id
    HAVING max(version = @active) AND NOT max(erased)
)
