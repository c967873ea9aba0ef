-- A row remembers enough of its review's past to judge the next message by.
-- grants: ALTER ADD COLUMN

-- In a row with a history, as_of is the rank that the worker gave it, and the message's own is in the history.
-- So `order` puts the worker's choice first, and rows of release 0.1.0 keep theirs.
-- cluster: shards review_rows
ALTER TABLE review_rows
    ADD COLUMN IF NOT EXISTS history String COMMENT 'JSON of record.History, with no text' CODEC(ZSTD),
    ADD COLUMN IF NOT EXISTS key_hash UInt64 COMMENT 'Of the record''s key, for a review without an id' CODEC(ZSTD);

-- An erased id is barred, except to a review that is plainly another.
-- cluster: shards erasures
ALTER TABLE erasures
    ADD COLUMN IF NOT EXISTS likeness String COMMENT 'JSON of record.Likeness, or empty if the review was not stored';
