-- Which reviews are suspect or excluded, and which need an answer first. docs/background/figures.md has the design.
-- A scope is a hash of a product and a source. A day counts from 1970, and is far below 0 for undated reviews.
-- `written` is when its writer began to read, in nanoseconds, so that a row from older data loses.

-- What the search for suspect reviews needs of each. Read it with FINAL.
-- cluster: shards suspect_traits
CREATE TABLE IF NOT EXISTS suspect_traits
(
{{.ShardCheck}}
    version LowCardinality(String),
    day Int32 CODEC(Delta, ZSTD),
    scope UInt64 CODEC(ZSTD),
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    written UInt64 CODEC(ZSTD),
    gone Bool COMMENT 'The review has left this day or scope' CODEC(ZSTD),
    last_day Int32 CODEC(Delta, ZSTD),
    stars Float32 COMMENT '0 if unrated' CODEC(ZSTD),
    read Bool CODEC(ZSTD),
    complains Bool CODEC(ZSTD),
    specific Bool CODEC(ZSTD),
    words UInt32 CODEC(T64, ZSTD),
    traits Array(UInt32) COMMENT 'Hashes of signs, words and phrases' CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "written"}}
PARTITION BY version
ORDER BY (scope, day, topic, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, index_granularity = 64,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- Every day and scope under which suspect_traits has had a review.
-- cluster: shards suspect_places
CREATE TABLE IF NOT EXISTS suspect_places
(
{{.ShardCheck}}
    version LowCardinality(String),
    topic LowCardinality(String),
    id String CODEC(ZSTD),
    day Int32 CODEC(ZSTD),
    scope UInt64 CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree"}}
PARTITION BY version
ORDER BY (topic, id, day, scope)
-- It is only ever asked for single reviews, so it is read in small pieces.
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1,
    index_granularity = 32, min_compress_block_size = 8192, min_bytes_for_wide_part = 1000000;

-- The days whose reviews have changed since they were searched. Read it with FINAL.
-- cluster: shards suspect_marks
CREATE TABLE IF NOT EXISTS suspect_marks
(
    version LowCardinality(String),
    mark UUID,
    at DateTime('UTC') DEFAULT now(),
    done Bool,
    size UInt32 COMMENT 'The length of the arrays',
    days Array(Int32) CODEC(ZSTD),
    scopes Array(UInt64) CODEC(ZSTD),
    reviews Array(UInt32) CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "done"}}
PARTITION BY version
ORDER BY mark
-- Should a mark outlive the row that says that it is done, its days are only searched once more.
TTL at + INTERVAL 10 MINUTE WHERE done
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_age_to_force_merge_seconds = 60,
    merge_with_ttl_timeout = 600;

-- The counts of each day, as detect.Day has them. Read it with FINAL.
-- cluster: shards suspect_days
CREATE TABLE IF NOT EXISTS suspect_days
(
    version LowCardinality(String),
    scope UInt64 CODEC(ZSTD),
    season Int32 COMMENT 'The day, shifted right by 6 bits, by which a range of days is looked up' CODEC(ZSTD),
    day Int32 CODEC(Delta, ZSTD),
    written UInt64 CODEC(ZSTD),
    last_day Int32 CODEC(Delta, ZSTD),
    checksum UInt64 CODEC(NONE),
    totals Array(UInt32) COMMENT 'Reviews and Rated, three each, then Read, Specific and Unlisted' CODEC(ZSTD),
    traits Array(UInt32) CODEC(ZSTD),
    trait_reviews Array(UInt32) COMMENT 'Three for each trait' CODEC(T64, ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "written"}}
PARTITION BY version
ORDER BY (scope, season, day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, index_granularity = 64,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- All that the search has found in one scope. It is one row, so it is never half replaced. Read it with FINAL.
-- cluster: shards suspect_scopes
CREATE TABLE IF NOT EXISTS suspect_scopes
(
    version LowCardinality(String),
    scope UInt64,
    written UInt64,
    product String,
    source String,
    episodes Nested(first_day Int32, last_day Int32, fingerprint UInt64),
    groups Nested(id String, fingerprint UInt64, evidence LowCardinality(String), reason String),
    members Nested(group_id LowCardinality(String), topic LowCardinality(String), id String, day Int32) CODEC(ZSTD),
    membership UInt64 DEFAULT cityHash64(`members.group_id`, `members.topic`, `members.id`)
)
ENGINE = {{.Engine "ReplacingMergeTree" "written"}}
PARTITION BY version
ORDER BY scope
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 16;

-- The reviews that an editor has excluded, alone or with a group. The last edit about a review holds.
-- cluster: main excluded_reviews
CREATE OR REPLACE VIEW excluded_reviews AS
SELECT review.1 AS topic, review.2 AS review_id
FROM
(
    SELECT sequence, action, arrayJoin(JSONExtract(reviews, 'Array(Tuple(topic String, id String))')) AS review
    FROM standing_edits
    WHERE area = 'exclusions'
)
GROUP BY review
HAVING argMax(action, sequence) = 'exclude';

-- The suspect reviews of every version.
-- cluster: main suspect_members
CREATE OR REPLACE VIEW suspect_members AS
SELECT
    version, member_topic AS topic, review_id, product, source,
    if(member_day > -500000, addDays(toDate32('1970-01-01'), member_day), NULL) AS day,
    CAST(member_group, 'String') AS group_id,
    `groups.evidence`[indexOf(`groups.id`, group_id)] AS evidence,
    `groups.reason`[indexOf(`groups.id`, group_id)] AS reason,
    toBool((topic, review_id) IN (SELECT topic, review_id FROM excluded_reviews)) AS excluded
FROM (SELECT * FROM suspect_scopes FINAL)
ARRAY JOIN `members.group_id` AS member_group, `members.topic` AS member_topic, `members.id` AS review_id,
    `members.day` AS member_day;

-- cluster: main suspect_reviews
CREATE OR REPLACE VIEW suspect_reviews AS
SELECT *
FROM suspect_members
WHERE version = (SELECT any(version) FROM active_version);

-- What the words of an unanswered review add to its urgency. A review with no row under its day has 0.
-- Read it with FINAL.
-- cluster: shards review_urgency
CREATE TABLE IF NOT EXISTS review_urgency
(
{{.ShardCheck}}
    version LowCardinality(String),
    filed_day Date32 CODEC(ZSTD),
    review UInt64 COMMENT 'cityHash64(topic, id)' CODEC(NONE),
    written UInt64 CODEC(ZSTD),
    for_words Float32 CODEC(ZSTD),
    -- With the rest, this table alone tells which days have the most urgent reviews under a filter.
    product LowCardinality(String),
    source LowCardinality(String),
    language LowCardinality(String),
    attribute_hashes Array(UInt32) COMMENT 'CRC32 of each NAME=VALUE' CODEC(ZSTD),
    stars Nullable(Float64) CODEC(ZSTD),
    complaining Bool,
    helpful_votes UInt32 CODEC(T64, LZ4)
)
ENGINE = {{.Engine "ReplacingMergeTree" "written"}}
PARTITION BY version
ORDER BY (filed_day, review)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 256;

-- Beside day_sums, what the pages on replies and suspects need of a day at a stamp. Excluded reviews are left out.
-- Read it with FINAL, for days that have not changed since.
-- cluster: shards standing_sums
CREATE TABLE IF NOT EXISTS standing_sums
(
    version LowCardinality(String),
    filed_day Date32,
    stamp UInt32,
    floor UInt32,
    -- internal/insight/sql/standing.sql says what these hold.
    waiting Nested
    (
        span UInt8, source LowCardinality(String), suspect Bool, stars Nullable(Float64), complaining Bool,
        helpful_votes UInt32, reviews UInt32
    ) CODEC(ZSTD),
    replies Nested
    (
        span UInt8, source LowCardinality(String), suspect Bool, rounded UInt8, known Bool, answered Bool,
        minutes Int32, by_day Bool, reviews UInt32
    ) CODEC(ZSTD),
    products Nested
    (
        span UInt8, source LowCardinality(String), product LowCardinality(String),
        reviews UInt32, rated UInt32, stars_sum Float64
    ) CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "stamp"}}
PARTITION BY version
ORDER BY (version, filed_day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 32;

-- A copy of the figures of the suspect and the excluded reviews, made when their day is added up. Read it with FINAL.
-- A row counts while its day's standing_sums do, unless it was written before their stamp.
-- cluster: shards suspect_figures
CREATE TABLE IF NOT EXISTS suspect_figures AS review_figures
ENGINE = {{.Engine "ReplacingMergeTree" "written"}}
PARTITION BY version
ORDER BY (version, filed_day, topic, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;
