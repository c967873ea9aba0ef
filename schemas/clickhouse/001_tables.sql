-- Every table syncs its inserts, because a checkpoint must never outlast the rows before it.

-- One row for each review in each version. Everything about a review is in that row, so it is
-- never half visible, and writing it again changes nothing. Read it with FINAL.
CREATE TABLE IF NOT EXISTS review_rows
(
    version LowCardinality(String),
    topic LowCardinality(String) COMMENT 'The topic whose ids the review has',
    id String CODEC(ZSTD),
    kafka_topic LowCardinality(String) COMMENT 'Where the record stands, which differs for a backfill',
    kafka_partition Int32,
    kafka_offset Int64 CODEC(ZSTD),
    watermark Int64 COMMENT 'The highest record timestamp so far in the partition, in ms' CODEC(ZSTD),
    received_at DateTime64(3, 'UTC') COMMENT 'The record''s own timestamp' CODEC(ZSTD),
    as_of Nullable(DateTime64(3, 'UTC')) COMMENT 'When this state was current, if the message says' CODEC(ZSTD),
    stored_at DateTime64(3, 'UTC') DEFAULT now64(3) CODEC(ZSTD),
    deleted Bool,
    erased Bool COMMENT 'The row holds nothing, and beats every other',
    status LowCardinality(String),
    product String CODEC(ZSTD),
    source LowCardinality(String),
    rating Nullable(Float64),
    rating_max Float64,
    time Nullable(DateTime64(3, 'UTC')),
    time_precision LowCardinality(String),
    attributes Map(String, String) CODEC(ZSTD),
    title String COMMENT 'As it was sent' CODEC(ZSTD),
    body Nullable(String) COMMENT 'As it was sent, or NULL where that equals text' CODEC(ZSTD),
    text String CODEC(ZSTD),
    change_columns String COMMENT 'JSON of the columns that a later change event may leave out' CODEC(ZSTD),
    sentences Nested(start UInt32, end UInt32),
    triplets Nested
    (
        sentence UInt32,
        aspect String,
        aspect_start UInt32,
        aspect_end UInt32,
        opinion_start UInt32,
        opinion_end UInt32,
        sentiment LowCardinality(String),
        confidence Float64
    ),
    overall Nested
    (
        sentence UInt32,
        opinion_start UInt32,
        opinion_end UInt32,
        sentiment LowCardinality(String),
        confidence Float64
    ),
    -- The opinions' words in lower case, so that counting them reads no text.
    `triplets.opinion` Array(String) DEFAULT arrayMap((s, e) -> lowerUTF8(substringUTF8(text, s + 1, e - s)), triplets.opinion_start, triplets.opinion_end),
    `overall.opinion` Array(String) DEFAULT arrayMap((s, e) -> lowerUTF8(substringUTF8(text, s + 1, e - s)), overall.opinion_start, overall.opinion_end),
    counts Nested(aspect String, sentiment LowCardinality(String), mentions UInt32),
    -- The highest wins: the live topic before a backfill, then by as_of, then watermark, then
    -- offset, then scored before failed. The watermark stands in for an as_of that is missing or in
    -- the future, which would block every later edit. The partition only settles a tie the same way
    -- every time. record.Row.Order is the same in Go.
    `order` UInt256 MATERIALIZED if(erased, bitNot(toUInt256(0)),
        bitShiftLeft(toUInt256(kafka_topic = topic), 255)
        + bitShiftLeft(toUInt256(greatest(0, least(watermark, ifNull(toUnixTimestamp64Milli(as_of), watermark)))), 192)
        + bitShiftLeft(toUInt256(watermark), 128) + bitShiftLeft(toUInt256(kafka_offset), 64)
        + bitShiftLeft(toUInt256(kafka_partition), 1) + (status != 'failed')) CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(`order`)
PARTITION BY version
ORDER BY (version, topic, id)
-- Merges are synced too, so the parts that they replace can go within seconds, and erased text with them.
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- Where each version resumes each partition. The highest offset wins.
CREATE TABLE IF NOT EXISTS checkpoints
(
    version LowCardinality(String),
    topic LowCardinality(String),
    kafka_partition Int32,
    next_offset UInt64,
    watermark Int64,
    stored_at DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = ReplacingMergeTree(next_offset)
PARTITION BY version
ORDER BY (version, topic, kafka_partition)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Records that can never be scored, one row for each position. Read it with FINAL.
CREATE TABLE IF NOT EXISTS dead_letters
(
    version LowCardinality(String),
    topic LowCardinality(String),
    kafka_partition Int32,
    kafka_offset Int64,
    watermark Int64,
    received_at DateTime64(3, 'UTC'),
    stored_at DateTime64(3, 'UTC') DEFAULT now64(3),
    review_topic LowCardinality(String) COMMENT 'The topic whose ids the review has',
    review_id String COMMENT 'Empty where it is not known',
    reason String,
    key Nullable(String),
    value Nullable(String) CODEC(ZSTD),
    headers Nested(key String, value String),
    shortened Bool,
    resolved Bool COMMENT 'A retry has mended it'
)
ENGINE = ReplacingMergeTree(resolved)
PARTITION BY version
ORDER BY (version, topic, kafka_partition, kafka_offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- The reviews that no version may store again. An id can also be the position of a dead letter.
CREATE TABLE IF NOT EXISTS erasures
(
    topic LowCardinality(String),
    id String,
    at DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree
ORDER BY (topic, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Kafka's id of each topic that a version reads, which tells it from a later one of the same name.
CREATE TABLE IF NOT EXISTS topic_ids
(
    version LowCardinality(String),
    topic LowCardinality(String),
    topic_id String,
    at DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = MergeTree
PARTITION BY version
ORDER BY (version, topic, at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- How far each output topic has the results of each partition, whichever version gave them.
CREATE TABLE IF NOT EXISTS output_checkpoints
(
    output_topic LowCardinality(String),
    topic LowCardinality(String),
    kafka_partition Int32,
    next_offset UInt64
)
ENGINE = ReplacingMergeTree(next_offset)
ORDER BY (output_topic, topic, kafka_partition)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- What befell a partition: records removed unread, missed deletes, a pause or a rewind.
CREATE TABLE IF NOT EXISTS incidents
(
    version LowCardinality(String),
    topic LowCardinality(String),
    kafka_partition Int32,
    kind LowCardinality(String),
    from_offset Int64,
    to_offset Int64,
    detail String,
    at DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = ReplacingMergeTree
PARTITION BY version
ORDER BY (version, topic, kafka_partition, kind, from_offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- What workers set out to score, by which a record that kills them is found. Losing an entry
-- only delays that, so these inserts are not synced.
CREATE TABLE IF NOT EXISTS attempts
(
    version LowCardinality(String),
    topic LowCardinality(String),
    kafka_partition Int32,
    scope Enum8('partition' = 1, 'batch' = 2, 'record' = 3),
    from_offset Int64,
    to_offset Int64,
    attempt UUID,
    survived Bool,
    at DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree(survived)
PARTITION BY version
ORDER BY (version, topic, kafka_partition, to_offset, attempt)
TTL at + INTERVAL 7 DAY;

-- The files of each version's bundle, so that workers need no shared disk.
CREATE TABLE IF NOT EXISTS bundle_chunks
(
    bundle String,
    file String,
    chunk UInt32,
    sha256 String,
    data String CODEC(NONE)
)
ENGINE = ReplacingMergeTree
PARTITION BY bundle
ORDER BY (bundle, file, chunk)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 1;

-- ClickHouse has no locks, so a change of versions is an entry here. A writer numbers its entry
-- one past the last that it saw, and of the entries with one number the first to be committed wins.
-- Block numbers tell which that was. Times do not, since they are taken before the commit.
CREATE TABLE IF NOT EXISTS version_log
(
    sequence UInt64,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    entry UUID DEFAULT generateUUIDv4(),
    action Enum8('register' = 1, 'promote' = 2, 'drop' = 3, 'rollback' = 4, 'complete' = 5, 'judge' = 6),
    version String,
    bundle String,
    model String,
    source String COMMENT 'The version whose rows a replay scores again, or empty for the topics',
    reading String COMMENT 'A hash of the settings with which a replay reads the topics',
    objection String COMMENT 'Why an evaluation speaks against the version'
)
ENGINE = MergeTree
ORDER BY (sequence, at, entry)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, enable_block_number_column = 1;

-- The ranges of ids that each process of a replay from stored rows has in hand, as of its latest
-- entry. They only keep work from being done twice, so they are not synced.
CREATE TABLE IF NOT EXISTS claims
(
    version LowCardinality(String),
    owner UUID,
    serial UInt64,
    until DateTime64(3, 'UTC'),
    ranges Nested(topic String, first String, last String)
)
ENGINE = ReplacingMergeTree(serial)
PARTITION BY version
ORDER BY (version, owner)
TTL toDateTime(until) + INTERVAL 1 HOUR;

-- Settings of the database as a whole. The latest value of each name holds.
CREATE TABLE IF NOT EXISTS database_settings
(
    name String,
    value String,
    at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(at)
ORDER BY name
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
