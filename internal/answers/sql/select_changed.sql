-- The columns are those of weighed, and then of store.TextColumns.
SELECT
    ifNull(day, toDate32('1900-01-01')) AS filed_day, cityHash64(topic, id) AS review, product, source, language,
    arrayMap((k, v) -> CRC32(concat(k, '=', v)), mapKeys(attributes), mapValues(attributes)) AS attribute_hashes,
    stars, toBool(has(`findings.sentiment`, 'negative')) AS complaining, helpful_votes, %s
FROM corrected_rows
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM changed)
    AND stored_at >= fromUnixTimestamp64Milli(@stored_since) AND NOT ifNull(replied, false)
