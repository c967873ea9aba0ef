SELECT
    toString(toDate32(now64(), coalesce(nullIf((SELECT zone FROM reporting_zone), ''), 'UTC'))),
    ifNull((SELECT max(revision) FROM (SELECT revision FROM theme_daily_rollup LIMIT 1)), 0),
    (SELECT maxOrNull(stored_at) FROM checkpoints WHERE version = @version),
    (
        SELECT minOrNull(refreshed_at)
        FROM ((SELECT refreshed_at FROM coverage_daily_rollup LIMIT 1) UNION ALL (SELECT refreshed_at FROM aspect_daily_rollup LIMIT 1))
    )
