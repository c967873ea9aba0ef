-- The rated reviews that both versions have scored from the same record. Those that are alike are counted together.
-- A model that names categories is one that finds facts.
SELECT a.1 AS name, a.2 AS rated, a.3, a.4, b.3, b.4, toBool(max(a.5)), toBool(max(b.5)), count()
FROM
(
    SELECT anyIf(state, version = @active) AS a, anyIf(state, version = @version) AS b
    FROM
    (
        SELECT version, topic, id, kafka_partition, kafka_offset,
            (
                product, assumeNotNull(stars),
                countEqual(findings.sentiment, 'positive'), countEqual(findings.sentiment, 'negative'),
                arrayExists(c -> c != '', findings.category)
            ) AS state
        FROM current_rows
        WHERE version IN (@active, @version) AND stars IS NOT NULL AND status = 'scored'
    )
    GROUP BY topic, id, kafka_partition, kafka_offset
    HAVING count() = 2
)
GROUP BY a.1, a.2, a.3, a.4, b.3, b.4
