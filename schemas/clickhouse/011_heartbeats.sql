-- Each worker's latest sign of life. A lost one does no harm, so they are not synced.
-- cluster: shards heartbeats
CREATE TABLE IF NOT EXISTS heartbeats
(
    worker UUID,
    at DateTime64(6, 'UTC') DEFAULT now64(6) COMMENT 'By the server''s clock, so the workers'' need not agree',
    host String,
    topics Array(String),
    stored_per_second Float64,
    blocked String COMMENT 'Why it may write nothing, or empty',
    stopped Bool
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
ORDER BY worker
TTL toDateTime(at) + INTERVAL 1 DAY
SETTINGS old_parts_lifetime = 30;
