-- The figures move from roll-ups, which read all history at each refresh, to a row for each review that is
-- written when the review changes. docs/background/figures.md has the design.
-- grants: ALTER ADD INDEX, ALTER MATERIALIZE INDEX

-- cluster: both
DROP TABLE IF EXISTS rollup_states;
-- cluster: both
DROP TABLE IF EXISTS aspect_daily_rollup;
-- cluster: both
DROP TABLE IF EXISTS product_aspect_monthly_rollup;
-- cluster: both
DROP TABLE IF EXISTS coverage_daily_rollup;
-- cluster: both
DROP TABLE IF EXISTS theme_daily_rollup;

-- With this, looking up reviews that were stored lately reads no older part.
-- cluster: shards review_rows
ALTER TABLE review_rows ADD INDEX IF NOT EXISTS by_stored_at stored_at TYPE minmax GRANULARITY 1;
-- ClickHouse adds it to the stored parts in the background, and rewrites no column for that.
-- cluster: shards review_rows
ALTER TABLE review_rows MATERIALIZE INDEX by_stored_at SETTINGS mutations_sync = 0, alter_sync = 0;

-- What pages read. Read it with FINAL, and take the rows that hold at one stamp, as counted_figures does.
-- A stamp is the time of a pass in Unix seconds, or else one more than the stamp before.
-- cluster: shards review_figures
CREATE TABLE IF NOT EXISTS review_figures
(
{{.ShardCheck}}
    version LowCardinality(String),
    filed_day Date32 COMMENT 'The day, or 1900-01-01 for an undated review' CODEC(ZSTD),
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    until UInt32 COMMENT 'The stamp of the pass that replaced the row, or 4000000000 while none has',
    since UInt32 COMMENT 'The stamp from which the row holds, or 4000000000 for a blank that a review left',
    written UInt32 COMMENT 'The stamp of the pass that wrote the row',
    text_number UInt64 COMMENT 'What review_words calls the text' CODEC(T64, ZSTD),

    -- The rest are columns of live_figures. A new one also goes into aggregate/sql/insert_figures.sql.
    day Nullable(Date32),
    last_day Nullable(Date32),
    span UInt8,
    time Nullable(DateTime64(3, 'UTC')) CODEC(T64, ZSTD),
    received_at DateTime64(3, 'UTC') CODEC(T64, ZSTD),
    product LowCardinality(String),
    source LowCardinality(String),
    language LowCardinality(String),
    stars Nullable(Float64) CODEC(ZSTD),
    attributes Map(LowCardinality(String), LowCardinality(String)) CODEC(ZSTD),
    status LowCardinality(String),
    suspect_group LowCardinality(String),
    excluded Bool,
    replied Nullable(Bool),
    replied_at Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD),
    replied_precision LowCardinality(String),
    helpful_votes UInt32 CODEC(T64, LZ4),
    text_bytes UInt32 CODEC(T64, LZ4),
    sentence_count UInt32 CODEC(T64, LZ4),
    sentences_with_triplet UInt32 CODEC(T64, LZ4),
    praising Bool,
    complaining Bool,
    -- Most questions read only the codes and the arrays' lengths, which are stored with the first array.
    -- LZ4 unpacks twice as fast as ZSTD.
    `findings.code` Array(UInt64) CODEC(LZ4),
    `findings.category_code` Array(UInt64) CODEC(ZSTD),
    `findings.sentence` Array(UInt32) CODEC(ZSTD),
    `findings.aspect` Array(LowCardinality(String)) CODEC(ZSTD),
    `findings.lower_phrase` Array(String) CODEC(ZSTD),
    `findings.sentiment` Array(LowCardinality(String)) CODEC(ZSTD),
    `findings.category` Array(LowCardinality(String)) CODEC(ZSTD),
    `findings.confidence` Array(Float64) CODEC(ZSTD),
    `findings.group` Array(UInt64) CODEC(ZSTD),
    `findings.aspect_rank` Array(UInt8) CODEC(ZSTD),
    `findings.overall_rank` Array(UInt8) CODEC(ZSTD),
    `findings.category_rank` Array(UInt8) CODEC(ZSTD),
    themed Nested
    (
        theme LowCardinality(String),
        member LowCardinality(String),
        opinion String,
        sentiment LowCardinality(String),
        confidence Float64,
        theme_rank UInt8,
        code UInt64
    ) CODEC(ZSTD),
    INDEX by_since since TYPE minmax GRANULARITY 1,
    INDEX by_written written TYPE minmax GRANULARITY 1
)
ENGINE = {{.Engine "ReplacingMergeTree" "written"}}
-- A month that nothing is written to merges into one part, on which FINAL costs nothing.
PARTITION BY (version, toYYYYMM(greatest(filed_day, toDate32('2000-01-01'))))
ORDER BY (version, filed_day, topic, id, until)
TTL toDateTime(until) + INTERVAL 10 MINUTE
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    min_age_to_force_merge_seconds = 60, min_age_to_force_merge_on_partition_only = 1, merge_with_ttl_timeout = 600,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- The words of each text, for search. A text that was edited away keeps its words, and no review has its number.
-- cluster: shards review_words
CREATE TABLE IF NOT EXISTS review_words
(
{{.ShardCheck}}
    version LowCardinality(String),
    word String CODEC(ZSTD),
    text_number UInt64 CODEC(Delta, ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree"}}
PARTITION BY version
ORDER BY (word, text_number)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, min_compress_block_size = 1048576,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- Where each review's figures are filed. It has a row for each text that the review has had, by which
-- erasing finds the words of all. The one that was written last holds.
-- cluster: shards review_places
CREATE TABLE IF NOT EXISTS review_places
(
{{.ShardCheck}}
    version LowCardinality(String),
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    text_number UInt64 CODEC(Delta, ZSTD),
    text_hash UInt32 CODEC(NONE),
    day Int32 COMMENT 'Its filed_day, in days since 1970' CODEC(ZSTD),
    gone Bool,
    stored_at DateTime64(3, 'UTC') COMMENT 'Of the row of review_rows that was counted' CODEC(ZSTD),
    since UInt32 CODEC(ZSTD),
    written UInt32 CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "written"}}
PARTITION BY version
ORDER BY (topic, id, text_number)
-- It is only ever asked for single reviews, so it is read in small pieces.
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1,
    index_granularity = 32, min_compress_block_size = 8192, min_bytes_for_wide_part = 1000000;

-- Marks: the reviews that one insert has changed. Read it with FINAL. A pass strikes a mark off by
-- writing it again, as done and without its ids.
-- cluster: shards review_changes
CREATE TABLE IF NOT EXISTS review_changes
(
{{.ShardCheck}}
    version LowCardinality(String),
    mark UUID DEFAULT generateUUIDv4(),
    shard_key UInt64 COMMENT 'That of one of the reviews, so that the row that strikes the mark off meets it',
    at DateTime64(3, 'UTC') DEFAULT now64(3) COMMENT 'None of the rows was stored before this',
    news Bool COMMENT 'Other steps are told of these reviews',
    recount Bool COMMENT 'Asks for a sweep, and names no review',
    reviews UInt32,
    topics Array(LowCardinality(String)),
    ids Array(String) CODEC(ZSTD),
    done Bool
)
ENGINE = {{.Engine "ReplacingMergeTree" "done"}}
PARTITION BY version
ORDER BY (version, mark)
-- Should a mark outlive the row that struck it off, its reviews are only copied once more.
TTL toDateTime(at) + INTERVAL 10 MINUTE WHERE done
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1,
    min_age_to_force_merge_seconds = 60, merge_with_ttl_timeout = 600;

-- The claims to each pass. As in version_log, of the rows with one sequence the first to be committed wins.
-- cluster: shards figure_passes
CREATE TABLE IF NOT EXISTS figure_passes
(
    version LowCardinality(String),
    sequence UInt64,
    entry UUID,
    at DateTime64(3, 'UTC') DEFAULT now64(3),
    stamp UInt32,
    reviews UInt32 COMMENT 'How many its plan has',
    marks Array(UUID),
    outcome String COMMENT 'JSON of its row in figure_states' CODEC(ZSTD)
)
ENGINE = {{.Engine "MergeTree"}}
PARTITION BY version
ORDER BY (version, sequence)
TTL toDateTime(stamp) + INTERVAL 1 YEAR
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, enable_block_number_column = 1, index_granularity = 256;

-- The plan of each claim. Other steps learn from it which reviews have changed.
-- cluster: shards pass_reviews
CREATE TABLE IF NOT EXISTS pass_reviews
(
    version LowCardinality(String),
    sequence UInt64 CODEC(ZSTD),
    entry UUID CODEC(ZSTD),
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    -- Its next row of review_places.
    text_number UInt64 CODEC(Delta, ZSTD),
    text_hash UInt32 CODEC(NONE),
    day Int32 CODEC(ZSTD),
    gone Bool,
    stored_at DateTime64(3, 'UTC') CODEC(ZSTD),
    since UInt32 CODEC(ZSTD),
    earlier_day Int32 CODEC(ZSTD),
    earlier_since UInt32 COMMENT '0 where it had no figures' CODEC(ZSTD),
    needs_words Bool,
    news Bool,
    expires DateTime('UTC') CODEC(ZSTD)
)
ENGINE = {{.Engine "MergeTree"}}
PARTITION BY version
ORDER BY (version, sequence, topic, id)
TTL expires
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 1024, merge_with_ttl_timeout = 600;

-- The last finished pass of each version. Read it with FINAL.
-- cluster: shards figure_states
CREATE TABLE IF NOT EXISTS figure_states
(
    version LowCardinality(String),
    sequence UInt64,
    stamp UInt32,
    floor UInt32 COMMENT 'Rows that were written before this stamp do not count',
    filled Bool COMMENT 'A review has been counted',
    zone String,
    themes UInt64 COMMENT 'With zone, the figure_basis of the latest sweep',
    lacks_rows Bool COMMENT 'Until the sweep ends, the figures are not whole',
    lacks_themes Bool COMMENT 'Until the sweep ends, their themes are not',
    sweep_stamp UInt32 COMMENT 'Of the first pass of the sweep that is under way, or 0',
    sweep_topic String,
    sweep_id String COMMENT 'The last review that the sweep has done',
    swept UInt64 COMMENT 'The sequence of the last pass of a sweep',
    rebuilt UInt64 COMMENT 'The sequence of the last pass that ended lacks_rows'
)
ENGINE = {{.Engine "ReplacingMergeTree" "sequence"}}
PARTITION BY version
ORDER BY version
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The last pass that changed each day. Read it with FINAL.
-- cluster: shards day_changes
CREATE TABLE IF NOT EXISTS day_changes
(
    version LowCardinality(String),
    day Int32 COMMENT 'The filed_day, in days since 1970',
    stamp UInt32
)
ENGINE = {{.Engine "ReplacingMergeTree" "stamp"}}
PARTITION BY version
ORDER BY (version, day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- What a day's reviews added up to at a stamp, by source. Read it with FINAL, for days that have not changed since.
-- cluster: shards day_sums
CREATE TABLE IF NOT EXISTS day_sums
(
    version LowCardinality(String),
    list LowCardinality(String) COMMENT 'volume, which has reviews and volumes; or aspect, category or theme, which have mentions',
    filed_day Date32,
    stamp UInt32,
    floor UInt32,
    reviews UInt64,
    volumes Array(Tuple(
        span UInt8, source String, reviews UInt64, rated UInt64, stars_sum Float64, praising UInt64, complaining UInt64,
        without_triplet UInt64, empty UInt64, failed UInt64, unsupported UInt64, sentences UInt64, with_triplet UInt64)),
    mentions Nested(span UInt8, source LowCardinality(String), code UInt64, n UInt32) CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "stamp"}}
PARTITION BY version
ORDER BY (version, list, filed_day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 256, index_granularity_bytes = 1000000;

-- How far each step that follows the changes has come. Losing a row only repeats work.
-- cluster: shards follower_places
CREATE TABLE IF NOT EXISTS follower_places
(
    version LowCardinality(String),
    name String,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    sequence UInt64 COMMENT 'The last pass that it has had all of',
    in_history Bool,
    topic String,
    id String COMMENT 'The last review that it has had: of all while in_history, and else of the next pass'
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
PARTITION BY version
ORDER BY (version, name);

-- The findings that users put in place of the model's in one sentence, in every version. Read it with FINAL.
-- cluster: shards sentence_corrections
CREATE TABLE IF NOT EXISTS sentence_corrections
(
{{.ShardCheck}}
    topic LowCardinality(String),
    id String,
    sentence_hash String COMMENT 'The SHA-256 of the sentence''s text, in lower-case hex',
    sequence UInt64 COMMENT 'The highest wins',
    undone Bool COMMENT 'The model''s findings hold again',
    -- As in review_rows, but offsets count from the sentence's start.
    findings Nested
    (
        aspect String,
        aspect_start UInt32,
        aspect_end UInt32,
        lower_phrase String,
        phrase_start UInt32,
        phrase_end UInt32,
        kind LowCardinality(String),
        sentiment LowCardinality(String),
        category LowCardinality(String),
        confidence Float64
    )
)
ENGINE = {{.Engine "ReplacingMergeTree" "sequence"}}
ORDER BY (topic, id, sentence_hash)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- The reviews that are suspect or excluded, or once were, in every version. Read it with FINAL.
-- cluster: shards review_trust
CREATE TABLE IF NOT EXISTS review_trust
(
{{.ShardCheck}}
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    suspect_group LowCardinality(String) COMMENT 'Empty for none',
    excluded Bool,
    sequence UInt64 COMMENT 'The highest wins'
)
ENGINE = {{.Engine "ReplacingMergeTree" "sequence"}}
ORDER BY (topic, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 256;

-- The group of like findings that each of a review's findings is in. Read it with FINAL.
-- cluster: shards finding_groups
CREATE TABLE IF NOT EXISTS finding_groups
(
{{.ShardCheck}}
    version LowCardinality(String),
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    at DateTime64(9, 'UTC') DEFAULT now64(9) CODEC(ZSTD),
    finding_keys Array(UInt32) COMMENT 'As findings.key of corrected_rows' CODEC(ZSTD),
    group_ids Array(UInt64) CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
PARTITION BY version
ORDER BY (version, topic, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1,
    index_granularity = 32, min_compress_block_size = 8192, min_bytes_for_wide_part = 1000000;

-- ClickHouse commits an insert's rows before what its views make of them, so a pass that sees a mark
-- sees its rows. An insert whose mark is not written fails, and is tried again.
-- cluster: shards review_rows_marker
CREATE MATERIALIZED VIEW IF NOT EXISTS review_rows_marker TO review_changes AS
SELECT
    version, any(cityHash64(id)) AS shard_key, min(stored_at) AS at, true AS news,
    toUInt32(count()) AS reviews, groupArray(topic) AS topics, groupArray(id) AS ids
FROM review_rows
GROUP BY version, intDiv(rowNumberInAllBlocks(), 5000);

-- cluster: shards finding_groups_marker
CREATE MATERIALIZED VIEW IF NOT EXISTS finding_groups_marker TO review_changes AS
SELECT
    version, any(cityHash64(id)) AS shard_key,
    toUInt32(count()) AS reviews, groupArray(topic) AS topics, groupArray(id) AS ids
FROM finding_groups
GROUP BY version, intDiv(rowNumberInAllBlocks(), 5000);

-- cluster: main kept_versions
CREATE OR REPLACE VIEW kept_versions AS
SELECT version FROM version_history GROUP BY version HAVING countIf(action = 'drop') = 0;

-- cluster: shards sentence_corrections_marker
CREATE MATERIALIZED VIEW IF NOT EXISTS sentence_corrections_marker TO review_changes AS
SELECT version, shard_key, true AS news, reviews, topics, ids
FROM
(
    SELECT
        any(cityHash64(id)) AS shard_key,
        toUInt32(count()) AS reviews, groupArray(topic) AS topics, groupArray(id) AS ids
    FROM sentence_corrections
    GROUP BY intDiv(rowNumberInAllBlocks(), 5000)
) AS changed
CROSS JOIN kept_versions;

-- cluster: shards review_trust_marker
CREATE MATERIALIZED VIEW IF NOT EXISTS review_trust_marker TO review_changes AS
SELECT version, shard_key, true AS news, reviews, topics, ids
FROM
(
    SELECT
        any(cityHash64(id)) AS shard_key,
        toUInt32(count()) AS reviews, groupArray(topic) AS topics, groupArray(id) AS ids
    FROM review_trust
    GROUP BY intDiv(rowNumberInAllBlocks(), 5000)
) AS changed
CROSS JOIN kept_versions;
