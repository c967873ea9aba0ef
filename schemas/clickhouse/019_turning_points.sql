-- The step turning-points of the upkeep writes these three tables. See internal/insight/turning.
-- A stamp is that of the figures which a row was made from.

-- What each product's reviews of a day add up to. That is zero once they have left. Read it with FINAL.
-- cluster: shards product_days
CREATE TABLE IF NOT EXISTS product_days
(
    version LowCardinality(String),
    product LowCardinality(String) COMMENT 'Empty for all reviews together',
    day Date32 CODEC(Delta, ZSTD),
    last_day Date32 CODEC(Delta, ZSTD),
    stamp UInt32 CODEC(ZSTD),
    reviews UInt32 CODEC(T64, ZSTD),
    suspects UInt32 CODEC(T64, ZSTD),
    rated UInt32 CODEC(T64, ZSTD),
    stars_sum Float64 CODEC(ZSTD),
    stars_squares Float64 CODEC(ZSTD),
    sources Array(LowCardinality(String)) CODEC(ZSTD),
    by_category Nested (category LowCardinality(String), complaints UInt32) CODEC(ZSTD),
    by_group Nested (id UInt64, complaints UInt32) CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "stamp"}}
PARTITION BY version
ORDER BY (product, day, last_day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 64, old_parts_lifetime = 30;

-- The keys of product_days, by day: every product that a day has ever had.
-- cluster: shards day_products
CREATE TABLE IF NOT EXISTS day_products
(
    version LowCardinality(String),
    day Date32 CODEC(Delta, ZSTD),
    last_day Date32 CODEC(Delta, ZSTD),
    product LowCardinality(String) CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree"}}
PARTITION BY version
ORDER BY (day, last_day, product)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 128, old_parts_lifetime = 30;

-- The turning points of each product. The row of all reviews together is written last, so its stamp says how
-- far the step has come. Read it with FINAL.
-- cluster: shards product_turns
CREATE TABLE IF NOT EXISTS product_turns
(
    version LowCardinality(String),
    product String,
    stamp UInt32,
    floor UInt32 COMMENT 'As in figure_states',
    reviews UInt64,
    sources Array(LowCardinality(String)),
    points String COMMENT 'JSON, or empty for none' CODEC(ZSTD),
    complaints String COMMENT 'JSON: for each point, the complaints of each group of findings on either side' CODEC(ZSTD),
    levels String COMMENT 'JSON: what the next search can go on from, or empty' CODEC(ZSTD)
)
ENGINE = {{.Engine "ReplacingMergeTree" "stamp"}}
PARTITION BY version
ORDER BY product
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 512, old_parts_lifetime = 30;
