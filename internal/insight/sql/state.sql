SELECT
    toString(toDate32(now64(), coalesce(nullIf((SELECT zone FROM reporting_zone), ''), 'UTC'))),
    min(themes_revision),
    (SELECT maxOrNull(stored_at) FROM checkpoints WHERE version = @version AND watermark > 0),
    min(refreshed_at)
FROM rollup_states
