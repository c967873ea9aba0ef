-- The rises in complaints that each webhook has been told of. Read it with FINAL.
CREATE TABLE IF NOT EXISTS alert_episodes
(
    audience String COMMENT 'A hash of the webhook and of the filters',
    kind LowCardinality(String),
    subject String,
    product String COMMENT 'Empty for a rise across products',
    number UInt32 COMMENT 'Counts the episodes of this subject and product',
    opened Date32,
    closed Bool
)
ENGINE = ReplacingMergeTree(closed)
ORDER BY (audience, kind, subject, product, number)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
