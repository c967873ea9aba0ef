-- The counts of a day that were made before one of its reviews was erased. The upkeep counts that day again.
SELECT id, concat(version, ' ', scope, ' ', day, ' ', written) AS row_key
FROM (SELECT version, scope, day, written FROM suspect_days) AS counted
JOIN
(
    SELECT version, scope, day, id, first_erased
    FROM (SELECT version, scope, day, id FROM suspect_places WHERE topic = @topic AND has(@ids, id)) AS places
    JOIN (SELECT id, min(at) AS first_erased FROM erasures WHERE topic = @topic GROUP BY id) AS erased USING (id)
) AS touched USING (version, scope, day)
WHERE written < toUInt64(toUnixTimestamp(first_erased)) * 1000000000
