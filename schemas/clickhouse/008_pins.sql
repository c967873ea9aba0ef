-- The settings that decide each version's rows, beside its bundle. A change is a row numbered one past
-- the last that its writer saw. The highest number holds, and of two rows with one number the earlier.
-- cluster: shards version_pins
CREATE TABLE IF NOT EXISTS version_pins
(
    version LowCardinality(String),
    number UInt32,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    pins String COMMENT 'JSON of versions.Pins'
)
ENGINE = {{.Engine "MergeTree"}}
PARTITION BY version
ORDER BY (version, number, at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
