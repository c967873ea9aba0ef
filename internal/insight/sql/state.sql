-- A state lasts until the next pass's stamp. The rows that later passes replaced are kept for ten minutes.
WITH (SELECT minOrNull(stamp) FROM figure_passes WHERE version = @version AND sequence = @asked + 1) AS next_stamp
SELECT
    toString(toDate32(now64(), coalesce(nullIf((SELECT zone FROM reporting_zone), ''), 'UTC'))),
    (SELECT maxOrNull(stored_at) FROM checkpoints WHERE version = @version AND watermark > 0),
    if(last.filled AND last.floor > 0, last.refreshed_at, NULL),
    if(ifNull(@asked BETWEEN last.swept AND last.sequence - 1 AND next_stamp > toUnixTimestamp(now()) - 480, false) AS earlier,
        toUInt64(@asked), last.sequence),
    toUInt32(if(earlier, assumeNotNull(next_stamp) - 1, last.stamp)),
    last.floor,
    toBool(last.lacks_rows OR last.zone != basis.zone),
    toBool(last.lacks_themes OR last.themes != basis.themes),
    assumeNotNull((SELECT max(sequence) FROM edit_log WHERE area = 'problems')),
    assumeNotNull((SELECT max(stamp) FROM product_turns WHERE version = @version AND product = ''))
FROM (SELECT *, 1 AS one FROM figure_basis) AS basis
LEFT JOIN (SELECT *, 1 AS one FROM figure_progress WHERE version = @version) AS last USING one
SETTINGS join_use_nulls = 0
