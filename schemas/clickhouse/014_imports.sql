-- Imports, and what it takes to undo one. docs/background/identity.md has the design.
-- grants: ALTER ADD COLUMN, ALTER MODIFY COLUMN

-- An undo puts back a row that lost to the import's, so it needs a higher order than its record gives it.
-- cluster: shards review_rows
ALTER TABLE review_rows
    ADD COLUMN IF NOT EXISTS generation UInt32 COMMENT 'Raised by the undo of an import' CODEC(ZSTD);

-- No row is rewritten, and one of generation 0 has the order that it had. A time in milliseconds fits 44 bits,
-- which leaves 18 above it for the generation. record.Row.Order is the same in Go.
-- cluster: shards review_rows
ALTER TABLE review_rows MODIFY COLUMN `order` MATERIALIZED if(erased, bitNot(toUInt256(0)),
    if(generation = 0,
        bitShiftLeft(toUInt256(kafka_topic = topic), 255)
            + bitShiftLeft(toUInt256(greatest(0, least(watermark, ifNull(toUnixTimestamp64Milli(as_of), watermark)))), 192),
        bitShiftLeft(toUInt256(1), 255) + bitShiftLeft(toUInt256(generation), 237)
            + bitShiftLeft(toUInt256(kafka_topic = topic), 236)
            + bitShiftLeft(toUInt256(greatest(0, least(17592186044415, watermark, ifNull(toUnixTimestamp64Milli(as_of), watermark)))), 192))
    + bitShiftLeft(toUInt256(watermark), 128) + bitShiftLeft(toUInt256(kafka_offset), 64)
    + bitShiftLeft(toUInt256(kafka_partition), 1) + (status != 'failed'));

-- One row for each loading of a file. Read it with FINAL.
-- cluster: shards imports
CREATE TABLE IF NOT EXISTS imports
(
    id String,
    topic LowCardinality(String),
    file String,
    at DateTime64(3, 'UTC'),
    report String COMMENT 'JSON of store.Report, or empty if only workers have told of the import',
    reported_at DateTime64(3, 'UTC') COMMENT 'The start of 1970 if there is no report'
)
ENGINE = {{.Engine "ReplacingMergeTree" "reported_at"}}
ORDER BY id
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- What a version's rows are worked out from again when an import is undone: see record.Entry. Read it with FINAL.
-- cluster: shards import_journal
CREATE TABLE IF NOT EXISTS import_journal
(
    {{.ShardCheck}}
    version LowCardinality(String),
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    kind Enum8('state' = 1, 'message' = 2, 'link' = 3),
    kafka_topic LowCardinality(String),
    kafka_partition Int32,
    kafka_offset Int64 CODEC(ZSTD),
    watermark Int64 CODEC(ZSTD),
    import LowCardinality(String) COMMENT 'Empty for a state, and for what did not come from a file',
    owner String COMMENT 'The id of the review that the record belongs to now, by which erase finds it' CODEC(ZSTD),
    linked Array(String) COMMENT 'The ids that must be recounted with this one' CODEC(ZSTD),
    content String COMMENT 'JSON of the scored review. Empty for a link, and once the import is undone' CODEC(ZSTD),
    scored_by LowCardinality(String) COMMENT 'The version whose findings the content has',
    precedence UInt8 COMMENT '0 if copied from another version, 1 if not, and 2 once the import is undone',
    stored_at DateTime64(3, 'UTC') DEFAULT now64(3) CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "precedence"}}
PARTITION BY version
ORDER BY (version, topic, id, kind, kafka_topic, kafka_partition, kafka_offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- How far each version has applied the undos, and told each set of output topics. The latest row holds.
-- cluster: shards undo_marks
CREATE TABLE IF NOT EXISTS undo_marks
(
    version LowCardinality(String),
    outputs String,
    mark String COMMENT 'JSON of store.UndoMark',
    at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
PARTITION BY version
ORDER BY (version, outputs)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
