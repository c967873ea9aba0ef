-- Roll-ups are computed anew from the current rows. An incremental view would count a
-- redelivery or an edit twice. They hold every version, so that a promotion switches them at once.

CREATE MATERIALIZED VIEW IF NOT EXISTS aspect_daily_rollup
REFRESH EVERY 1 MINUTE
ENGINE = MergeTree ORDER BY (version, day, source, aspect, sentiment) SETTINGS allow_nullable_key = 1
AS SELECT
    version, day, source, aspect, sentiment,
    sum(n) AS mentions,
    count() AS reviews,
    now64(3, 'UTC') AS refreshed_at
FROM current_rows
ARRAY JOIN counts.aspect AS aspect, counts.sentiment AS sentiment, counts.mentions AS n
GROUP BY version, day, source, aspect, sentiment;

CREATE MATERIALIZED VIEW IF NOT EXISTS product_aspect_monthly_rollup
REFRESH EVERY 1 MINUTE
ENGINE = MergeTree ORDER BY (version, product, month, source, aspect, sentiment) SETTINGS allow_nullable_key = 1
AS SELECT
    version,
    addDays(day, 1 - toDayOfMonth(day)) AS month, -- toStartOfMonth would clamp dates before 1970.
    product, source, aspect, sentiment,
    sum(n) AS mentions,
    count() AS reviews,
    now64(3, 'UTC') AS refreshed_at
FROM current_rows
ARRAY JOIN counts.aspect AS aspect, counts.sentiment AS sentiment, counts.mentions AS n
GROUP BY version, month, product, source, aspect, sentiment;

CREATE MATERIALIZED VIEW IF NOT EXISTS coverage_daily_rollup
REFRESH EVERY 1 MINUTE
ENGINE = MergeTree ORDER BY (version, day, source) SETTINGS allow_nullable_key = 1
AS SELECT
    version, day, source,
    count() AS reviews,
    countIf(with_triplet = 0) AS reviews_without_triplet,
    countIf(status = 'failed') AS reviews_failed,
    countIf(status = 'unsupported_language') AS reviews_unsupported_language,
    sum(sentence_count) AS sentences,
    toUInt64(sum(sentence_count - with_triplet)) AS sentences_without_triplet,
    now64(3, 'UTC') AS refreshed_at
FROM
(
    SELECT
        version, day, source, status,
        length(sentences.start) AS sentence_count,
        arrayUniq(triplets.sentence) AS with_triplet
    FROM current_rows
)
GROUP BY version, day, source;

CREATE VIEW IF NOT EXISTS aspect_daily AS
SELECT * FROM aspect_daily_rollup WHERE version = (SELECT any(version) FROM active_version);

CREATE VIEW IF NOT EXISTS product_aspect_monthly AS
SELECT * FROM product_aspect_monthly_rollup WHERE version = (SELECT any(version) FROM active_version);

CREATE VIEW IF NOT EXISTS coverage_daily AS
SELECT * FROM coverage_daily_rollup WHERE version = (SELECT any(version) FROM active_version);
