-- Everything that users change by hand, one operation to a row. What holds now is what these add up to.
-- As in version_log, a writer numbers its row one past the last that it saw, and of the rows with one
-- number the first to be committed wins.
-- cluster: shards edit_log
CREATE TABLE IF NOT EXISTS edit_log
(
    sequence UInt64,
    id UUID,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    author String,
    area LowCardinality(String) COMMENT 'What is edited, such as themes',
    action LowCardinality(String) COMMENT 'Such as rename. An entry that refers to an edit is its undo or its move',
    target String COMMENT 'The id of the thing that is edited',
    reviews String COMMENT 'JSON of the reviews that the edit is about, or empty' CODEC(ZSTD),
    topic LowCardinality(String) COMMENT 'With review_id, set if that is one review',
    review_id String,
    detail String COMMENT 'JSON' CODEC(ZSTD),
    lasting Bool COMMENT 'The edit cannot be undone',
    refers_to UUID COMMENT 'The edit that an undo or a move is about'
)
ENGINE = {{.Engine "MergeTree"}}
ORDER BY (sequence, at, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, enable_block_number_column = 1,
    min_rows_to_fsync_after_merge = 1,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- The rows of the log that did not lose a race.
-- cluster: main edit_history
CREATE VIEW IF NOT EXISTS edit_history AS
SELECT sequence, id, at, author, area, action, target, reviews, topic, review_id, detail, lasting, refers_to
FROM edit_log
ORDER BY sequence, _block_number, at, id
LIMIT 1 BY sequence;

-- The edits that have not been undone. One that has moved keeps its place, and has its reviews' latest ids.
-- cluster: main standing_edits
CREATE VIEW IF NOT EXISTS standing_edits AS
SELECT
    min(e.sequence) AS sequence, if(empty(e.refers_to), e.id, e.refers_to) AS id, min(e.at) AS at,
    argMin(e.author, e.sequence) AS author, e.area AS area, argMin(e.action, e.sequence) AS action, e.target AS target,
    argMax(e.reviews, e.sequence) AS reviews, argMax(e.topic, e.sequence) AS topic,
    argMax(e.review_id, e.sequence) AS review_id, argMin(e.detail, e.sequence) AS detail, max(e.lasting) AS lasting
FROM edit_history AS e
GROUP BY id, area, target
-- A move may outlast an edit that was erased.
HAVING max(empty(e.refers_to)) AND NOT max(e.action = 'undo');
