-- A row for each shard: the time of its oldest roll-up, or NULL while they are empty, and the
-- revision of the themes in theirs, or 0 while that is empty.
CREATE VIEW IF NOT EXISTS rollup_states AS
SELECT minOrNull(at) AS refreshed_at, max(revision) AS themes_revision
FROM
(
    (SELECT refreshed_at AS at, toUInt64(0) AS revision FROM coverage_daily_rollup LIMIT 1)
    UNION ALL
    (SELECT refreshed_at, 0 FROM aspect_daily_rollup LIMIT 1)
    UNION ALL
    (SELECT refreshed_at, 0 FROM product_aspect_monthly_rollup LIMIT 1)
    UNION ALL
    (SELECT refreshed_at, revision FROM theme_daily_rollup LIMIT 1)
);
