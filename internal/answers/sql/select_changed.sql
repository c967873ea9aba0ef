-- The other columns are those of store.TextColumns.
SELECT topic, id, ifNull(stars, 0) AS stars_or_zero, %s
FROM corrected_rows
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM changed)
    AND stored_at >= fromUnixTimestamp64Milli(@stored_since)
