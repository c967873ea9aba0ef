-- Roll-ups are computed anew from the current rows. An incremental view would count a
-- redelivery or an edit twice. They hold every version, so that a promotion switches them at once.
-- Each shard of a cluster rolls up its own reviews, so readers add up the rows of one key.

CREATE MATERIALIZED VIEW IF NOT EXISTS aspect_daily_rollup
REFRESH EVERY 1 MINUTE
ENGINE = MergeTree ORDER BY (version, source, day, aspect, sentiment) SETTINGS allow_nullable_key = 1
AS SELECT
    version, day, last_day, source, aspect, sentiment,
    sum(n) AS mentions,
    count() AS reviews,
    countIf(place = 1) AS firsts, -- Over all sentiments, this adds up to the reviews that name the aspect.
    now64(3, 'UTC') AS refreshed_at
FROM current_rows
ARRAY JOIN counts.aspect AS aspect, counts.sentiment AS sentiment, counts.mentions AS n, arrayEnumerateUniq(counts.aspect) AS place
GROUP BY version, day, last_day, source, aspect, sentiment;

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
    version, day, last_day, source,
    count() AS reviews,
    count(stars) AS rated,
    sum(ifNull(stars, 0)) AS stars_sum,
    countIf(has(sentiments, 'positive')) AS praising,
    countIf(has(sentiments, 'negative')) AS complaining,
    countIf(status = 'empty') AS reviews_empty,
    countIf(with_triplet = 0) AS reviews_without_triplet,
    countIf(status = 'failed') AS reviews_failed,
    countIf(status = 'unsupported_language') AS reviews_unsupported_language,
    sum(sentence_count) AS sentences,
    toUInt64(sum(sentence_count - with_triplet)) AS sentences_without_triplet,
    now64(3, 'UTC') AS refreshed_at
FROM
(
    SELECT
        version, day, last_day, source, status, stars,
        arrayConcat(counts.sentiment, overall.sentiment) AS sentiments,
        length(sentences.start) AS sentence_count,
        arrayUniq(triplets.sentence) AS with_triplet
    FROM current_rows
)
GROUP BY version, day, last_day, source;

CREATE VIEW IF NOT EXISTS aspect_daily AS
SELECT version, day, source, aspect, sentiment, sum(mentions) AS mentions, sum(reviews) AS reviews, min(refreshed_at) AS refreshed_at
FROM aspect_daily_rollup
WHERE version = (SELECT any(version) FROM active_version)
GROUP BY version, day, source, aspect, sentiment;

CREATE VIEW IF NOT EXISTS product_aspect_monthly AS
SELECT version, month, product, source, aspect, sentiment, sum(mentions) AS mentions, sum(reviews) AS reviews, min(refreshed_at) AS refreshed_at
FROM product_aspect_monthly_rollup
WHERE version = (SELECT any(version) FROM active_version)
GROUP BY version, month, product, source, aspect, sentiment;

CREATE VIEW IF NOT EXISTS coverage_daily AS
SELECT
    version, day, source,
    sum(reviews) AS reviews,
    sum(reviews_without_triplet) AS reviews_without_triplet,
    sum(reviews_empty) AS reviews_empty,
    sum(reviews_failed) AS reviews_failed,
    sum(reviews_unsupported_language) AS reviews_unsupported_language,
    sum(sentences) AS sentences,
    sum(sentences_without_triplet) AS sentences_without_triplet,
    sum(rated) AS reviews_rated,
    sum(stars_sum) AS stars_sum,
    min(refreshed_at) AS refreshed_at
FROM coverage_daily_rollup
WHERE version = (SELECT any(version) FROM active_version)
GROUP BY version, day, source;
