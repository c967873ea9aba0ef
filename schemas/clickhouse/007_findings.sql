-- A review's triplets and overall opinions become one list of findings, each with a kind and a category.
-- A review also gains its reply, its helpful votes and its link.
-- grants: ALTER ADD COLUMN

-- No row is rewritten. A row of release 0.1.0 has only the columns triplets.* and overall.*, and the
-- defaults read those as findings. They do the same for a worker of that release that is still running.
-- Later workers write only findings.*, so read nothing else from this table.
-- cluster: shards review_rows
ALTER TABLE review_rows
    ADD COLUMN IF NOT EXISTS language LowCardinality(String) COMMENT 'Empty where it is not known',
    ADD COLUMN IF NOT EXISTS `findings.sentence` Array(UInt32)
        DEFAULT arrayConcat(`triplets.sentence`, `overall.sentence`),
    ADD COLUMN IF NOT EXISTS `findings.aspect` Array(String)
        DEFAULT arrayConcat(`triplets.aspect`, arrayMap(s -> '', `overall.sentence`)),
    ADD COLUMN IF NOT EXISTS `findings.aspect_start` Array(UInt32)
        DEFAULT arrayConcat(`triplets.aspect_start`, arrayMap(s -> toUInt32(0), `overall.sentence`)),
    ADD COLUMN IF NOT EXISTS `findings.aspect_end` Array(UInt32)
        DEFAULT arrayConcat(`triplets.aspect_end`, arrayMap(s -> toUInt32(0), `overall.sentence`))
        COMMENT '0 where the finding names no aspect',
    ADD COLUMN IF NOT EXISTS `findings.lower_phrase` Array(String)
        DEFAULT arrayConcat(`triplets.opinion`, `overall.opinion`)
        COMMENT 'The phrase in lower case, so that counting phrases reads no text',
    ADD COLUMN IF NOT EXISTS `findings.phrase_start` Array(UInt32)
        DEFAULT arrayConcat(`triplets.opinion_start`, `overall.opinion_start`),
    ADD COLUMN IF NOT EXISTS `findings.phrase_end` Array(UInt32)
        DEFAULT arrayConcat(`triplets.opinion_end`, `overall.opinion_end`),
    ADD COLUMN IF NOT EXISTS `findings.kind` Array(LowCardinality(String))
        DEFAULT arrayMap(s -> 'opinion', arrayConcat(`triplets.sentence`, `overall.sentence`)),
    ADD COLUMN IF NOT EXISTS `findings.sentiment` Array(LowCardinality(String))
        DEFAULT arrayConcat(`triplets.sentiment`, `overall.sentiment`),
    ADD COLUMN IF NOT EXISTS `findings.category` Array(LowCardinality(String))
        DEFAULT arrayMap(s -> '', arrayConcat(`triplets.sentence`, `overall.sentence`)),
    ADD COLUMN IF NOT EXISTS `findings.confidence` Array(Float64)
        DEFAULT arrayConcat(`triplets.confidence`, `overall.confidence`);

-- cluster: shards review_rows
ALTER TABLE review_rows
    ADD COLUMN IF NOT EXISTS replied Nullable(Bool) COMMENT 'NULL where the source does not say' CODEC(ZSTD),
    ADD COLUMN IF NOT EXISTS replied_at Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD),
    ADD COLUMN IF NOT EXISTS replied_precision LowCardinality(String),
    ADD COLUMN IF NOT EXISTS helpful_votes UInt32 CODEC(ZSTD),
    ADD COLUMN IF NOT EXISTS link String COMMENT 'Empty, or http or https' CODEC(ZSTD);

-- The winning row of each review of every version, deleted or not. A review that is dated by day
-- or month keeps that date in any time zone. It was written between day and last_day.
-- cluster: shards winning_rows
CREATE OR REPLACE VIEW winning_rows AS
WITH coalesce(nullIf((SELECT zone FROM reporting_zone), ''), 'UTC') AS zone
SELECT
    * EXCEPT ('^(triplets|overall)[.]'),
    rating * 5 / rating_max AS stars,
    if(time_precision = 'instant', toDate32(time, zone), toDate32(time, 'UTC')) AS day,
    if(time_precision = 'month', addDays(addMonths(day, 1), -1), day) AS last_day
FROM review_rows FINAL;

-- The reviews of every version, with edits and deletes applied, and with the model's own findings.
-- Here triplets.* are the findings that name an aspect, and overall.* are the rest.
-- cluster: shards current_rows
CREATE OR REPLACE VIEW current_rows AS
SELECT
    *,
    arrayMap(aspect_end -> aspect_end > 0, `findings.aspect_end`) AS `findings.has_aspect`,
    arrayFilter((x, named) -> named, `findings.sentence`, `findings.has_aspect`) AS `triplets.sentence`,
    arrayFilter((x, named) -> named, `findings.aspect`, `findings.has_aspect`) AS `triplets.aspect`,
    arrayFilter((x, named) -> named, `findings.aspect_start`, `findings.has_aspect`) AS `triplets.aspect_start`,
    arrayFilter((x, named) -> named, `findings.aspect_end`, `findings.has_aspect`) AS `triplets.aspect_end`,
    arrayFilter((x, named) -> named, `findings.lower_phrase`, `findings.has_aspect`) AS `triplets.opinion`,
    arrayFilter((x, named) -> named, `findings.phrase_start`, `findings.has_aspect`) AS `triplets.opinion_start`,
    arrayFilter((x, named) -> named, `findings.phrase_end`, `findings.has_aspect`) AS `triplets.opinion_end`,
    arrayFilter((x, named) -> named, `findings.sentiment`, `findings.has_aspect`) AS `triplets.sentiment`,
    arrayFilter((x, named) -> named, `findings.confidence`, `findings.has_aspect`) AS `triplets.confidence`,

    arrayFilter((x, named) -> NOT named, `findings.sentence`, `findings.has_aspect`) AS `overall.sentence`,
    arrayFilter((x, named) -> NOT named, `findings.lower_phrase`, `findings.has_aspect`) AS `overall.opinion`,
    arrayFilter((x, named) -> NOT named, `findings.phrase_start`, `findings.has_aspect`) AS `overall.opinion_start`,
    arrayFilter((x, named) -> NOT named, `findings.phrase_end`, `findings.has_aspect`) AS `overall.opinion_end`,
    arrayFilter((x, named) -> NOT named, `findings.sentiment`, `findings.has_aspect`) AS `overall.sentiment`,
    arrayFilter((x, named) -> NOT named, `findings.confidence`, `findings.has_aspect`) AS `overall.confidence`
FROM winning_rows
WHERE NOT deleted;
