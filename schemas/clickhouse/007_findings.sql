-- A review's triplets and overall opinions become one list of findings, each with a kind and a category.
-- A review also gains its reply, its helpful votes and its link.
-- grants: ALTER ADD COLUMN, ALTER VIEW MODIFY QUERY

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

-- The reviews of every version, with edits and deletes applied. A review that is dated by day
-- or month keeps that date in any time zone. It was written between day and last_day.
-- From this view up, triplets.* are the findings that name an aspect, and overall.* are the rest.
-- cluster: shards current_rows
CREATE OR REPLACE VIEW current_rows AS
WITH coalesce(nullIf((SELECT zone FROM reporting_zone), ''), 'UTC') AS zone
SELECT
    * EXCEPT ('^(triplets|overall)[.]'),
    rating * 5 / rating_max AS stars,
    if(time_precision = 'instant', toDate32(time, zone), toDate32(time, 'UTC')) AS day,
    if(time_precision = 'month', addDays(addMonths(day, 1), -1), day) AS last_day,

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
FROM review_rows FINAL
WHERE NOT deleted;

-- A view keeps the columns that it was made with, so this one is made again to gain the new ones.
-- cluster: main active_rows
CREATE OR REPLACE VIEW active_rows AS
SELECT *
FROM current_rows
WHERE version = (SELECT any(version) FROM active_version);

-- The current rows with their mentions of themes, as themed.*.
-- A mention is a triplet on one of a theme's aspects, or a sentence that holds one of its phrases. The latter
-- is a complaint, unless the sentence has overall opinions and none of them is negative.
-- cluster: shards themed_rows
CREATE OR REPLACE VIEW themed_rows AS
WITH
    (SELECT aspects FROM current_themes) AS member_aspects,
    (SELECT aspect_themes FROM current_themes) AS themes_of_aspects,
    (SELECT phrases FROM current_themes) AS typed_phrases,
    (SELECT phrase_words FROM current_themes) AS reduced_phrases,
    (SELECT phrase_themes FROM current_themes) AS themes_of_phrases,
    -- Any text with one of the phrases matches this. It has only their starts, in order, and a rough test for
    -- what is between words, so that it stays small and quick with the most and the longest phrases.
    arrayStringConcat(
        arraySort(arrayMap(p -> replaceAll(trimBoth(leftUTF8(p, 24)), ' ', '[^a-z0-9]+'), reduced_phrases)),
        '|') AS pattern,
    -- The theme of each triplet, or ''.
    arrayMap(a -> transform(a, member_aspects, themes_of_aspects, ''), triplets.aspect) AS themes,
    -- One search of the whole text spares most reviews the search of each sentence.
    pattern != '' AND match(replaceAll(replaceAll(text, '\'', ''), '’', ''), concat('(?i:', pattern, ')')) AS promising,
    if(promising, length(identity(sentences.start)), 0) AS sentences_to_search,
    -- A sentence is reduced to its words as internal/insight/themes reduces a phrase.
    arrayMap(
        (s, e) -> replaceRegexpAll(
            concat(' ', replaceRegexpAll(lowerUTF8(substringUTF8(text, s + 1, e - s)), '[\'’]', ''), ' '),
            '[^\\pL\\pN\\pM]+', ' '),
        arraySlice(sentences.start, 1, sentences_to_search),
        arraySlice(sentences.end, 1, sentences_to_search)) AS reduced_sentences,
    -- A reduced phrase has only letters, digits and spaces, so as a pattern it stands for itself.
    arrayMap(s -> arraySort(multiMatchAllIndices(s, reduced_phrases)), reduced_sentences) AS by_sentence,
    -- A hit is one of the themes' phrases in one sentence.
    arrayFlatten(by_sentence) AS hits,
    arrayFlatten(arrayMap((ps, s) -> arrayMap(p -> toUInt32(s - 1), ps), by_sentence, arrayEnumerate(by_sentence))) AS hit_sentences,
    arrayMap(
        s -> arrayFilter((o, os) -> os = s, CAST(overall.sentiment, 'Array(String)'), overall.sentence),
        hit_sentences) AS sentiments_near_hits,
    arrayMap(p -> toUInt32(0), hits) AS no_offsets
SELECT
    *,
    arrayConcat(arrayFilter(t -> t != '', themes), arrayMap(p -> themes_of_phrases[p], hits)) AS `themed.theme`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.aspect, themes), arrayMap(p -> typed_phrases[p], hits)) AS `themed.member`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.sentence, themes), hit_sentences) AS `themed.sentence`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.aspect_start, themes), no_offsets) AS `themed.aspect_start`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.aspect_end, themes), no_offsets) AS `themed.aspect_end`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.opinion, themes), arrayMap(p -> '', hits)) AS `themed.opinion`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.opinion_start, themes), no_offsets) AS `themed.opinion_start`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.opinion_end, themes), no_offsets) AS `themed.opinion_end`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.confidence, themes), arrayMap(p -> toFloat64(1), hits)) AS `themed.confidence`,
    arrayConcat(
        arrayFilter((x, t) -> t != '', CAST(triplets.sentiment, 'Array(String)'), themes),
        arrayMap(near -> if(empty(near) OR has(near, 'negative'), 'negative', near[1]), sentiments_near_hits)) AS `themed.sentiment`
FROM current_rows;

-- cluster: main reviews
CREATE OR REPLACE VIEW reviews AS
SELECT
    version, topic, id, product, source, rating, rating_max, stars, time, time_precision, day,
    received_at, attributes, text, status,
    length(identity(sentences.start)) AS sentence_count,
    length(identity(triplets.sentence)) AS triplet_count,
    language, replied, replied_at, helpful_votes, link
FROM active_rows;

-- cluster: main findings
CREATE OR REPLACE VIEW findings AS
SELECT
    version, topic, id AS review_id, sentence, product, source, stars, time, day, attributes, language, aspect,
    substringUTF8(text, aspect_start + 1, aspect_end - aspect_start) AS aspect_text,
    aspect_start, aspect_end,
    substringUTF8(text, phrase_start + 1, phrase_end - phrase_start) AS phrase,
    phrase_start, phrase_end, kind, sentiment, category, confidence
FROM active_rows
ARRAY JOIN
    `findings.sentence` AS sentence,
    `findings.aspect` AS aspect,
    `findings.aspect_start` AS aspect_start,
    `findings.aspect_end` AS aspect_end,
    `findings.phrase_start` AS phrase_start,
    `findings.phrase_end` AS phrase_end,
    `findings.kind` AS kind,
    `findings.sentiment` AS sentiment,
    `findings.category` AS category,
    `findings.confidence` AS confidence;

-- cluster: main triplets
CREATE OR REPLACE VIEW triplets AS
SELECT
    version, topic, review_id, sentence, product, source, stars, time, day, attributes, aspect, aspect_text,
    phrase AS opinion_text, aspect_start, aspect_end, phrase_start AS opinion_start, phrase_end AS opinion_end,
    sentiment, confidence, kind, category
FROM findings
WHERE aspect_end > 0;

-- cluster: main overall_opinions
CREATE OR REPLACE VIEW overall_opinions AS
SELECT
    version, topic, review_id, sentence, product, source, stars, time, day, attributes,
    phrase AS opinion_text, phrase_start AS opinion_start, phrase_end AS opinion_end,
    sentiment, confidence, kind, category
FROM findings
WHERE aspect_end = 0;

-- What each review adds to the totals, counting only the findings of at least a given confidence.
-- A page sums these rows where the roll-up below cannot answer its filters.
-- cluster: both
CREATE OR REPLACE VIEW review_coverage AS
SELECT
    version, day, last_day, source, product, stars, attributes, received_at,
    1 AS reviews,
    stars IS NOT NULL AS rated,
    ifNull(stars, 0) AS stars_sum,
    has(sentiments, 'positive') AS praising,
    has(sentiments, 'negative') AS complaining,
    status = 'empty' AS reviews_empty,
    with_triplet = 0 AS reviews_without_triplet,
    status = 'failed' AS reviews_failed,
    status = 'unsupported_language' AS reviews_unsupported_language,
    sentence_count AS sentences,
    toUInt64(sentence_count - with_triplet) AS sentences_without_triplet
FROM
(
    SELECT
        version, day, last_day, source, product, stars, attributes, received_at, status,
        length(identity(sentences.start)) AS sentence_count,
        arrayFilter((x, c) -> c >= {confidence:Float64}, findings.sentiment, findings.confidence) AS sentiments,
        arrayUniq(arrayFilter((x, c) -> c >= {confidence:Float64}, triplets.sentence, triplets.confidence)) AS with_triplet
    FROM current_rows
);

-- The sum of review_coverage(confidence = 0), spelt out, since ClickHouse 25.8 cannot refresh from a view
-- with parameters. Its figures and its schedule stay as they are.
-- cluster: shards coverage_daily_rollup
ALTER TABLE coverage_daily_rollup MODIFY QUERY
SELECT
    version, day, last_day, source,
    count() AS reviews,
    count(stars) AS rated,
    sum(ifNull(stars, 0)) AS stars_sum,
    countIf(has(`findings.sentiment`, 'positive')) AS praising,
    countIf(has(`findings.sentiment`, 'negative')) AS complaining,
    countIf(status = 'empty') AS reviews_empty,
    countIf(arrayUniq(`triplets.sentence`) = 0) AS reviews_without_triplet,
    countIf(status = 'failed') AS reviews_failed,
    countIf(status = 'unsupported_language') AS reviews_unsupported_language,
    sum(length(identity(`sentences.start`))) AS sentences,
    toUInt64(sentences - sum(arrayUniq(`triplets.sentence`))) AS sentences_without_triplet,
    now64(3, 'UTC') AS refreshed_at
FROM current_rows
GROUP BY version, day, last_day, source;
