-- The first value changes whenever review_trust may have to. The second is the time in nanoseconds.
WITH (SELECT any(version) FROM active_version) AS active
SELECT
    ifNull(toString((
        active,
        (SELECT sum(membership) FROM suspect_scopes FINAL WHERE version = active AND notEmpty(`groups.id`)),
        -- Another process may have written what held only for a moment.
        (SELECT count() FROM review_trust),
        (SELECT max(sequence) FROM edit_log WHERE area = 'exclusions'),
        -- Erasing a review removes edits, and adds one of the log's own.
        (SELECT max(sequence) FROM edit_log WHERE area = 'log'))), ''),
    toUInt64(toUnixTimestamp64Nano(now64(9)))
