-- Each row is all of the user's themes. As in version_log, a writer numbers its row one past the
-- last that it saw, and of the rows with one number the first to be committed wins.
CREATE TABLE IF NOT EXISTS theme_sets
(
    revision UInt64,
    entry UUID,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    names Array(String),
    members Nested(theme String, aspect String),
    phrases Nested(theme String, phrase String, words String),
    any_phrase String COMMENT 'A pattern that every text with one of the phrases matches',
    hidden Array(String)
)
ENGINE = MergeTree
ORDER BY (revision, at, entry)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, enable_block_number_column = 1;

-- Always one row, which is of revision 0 and empty until the user has themes.
CREATE VIEW IF NOT EXISTS current_themes AS
SELECT
    any(revision) AS revision, any(names) AS names, any(hidden) AS hidden, any(any_phrase) AS any_phrase,
    any(members.aspect) AS aspects, any(members.theme) AS aspect_themes,
    any(phrases.phrase) AS phrases, any(phrases.words) AS phrase_words, any(phrases.theme) AS phrase_themes
FROM (SELECT * FROM theme_sets ORDER BY revision DESC, _block_number, at, entry LIMIT 1);

-- The current rows with their mentions of themes: each triplet on a member aspect, and each
-- sentence that holds a phrase. A phrase is a complaint, unless the sentence has overall opinions
-- and none of them is. A sentence is reduced to its words as internal/insight/themes reduces a phrase.
CREATE VIEW IF NOT EXISTS themed_rows AS
WITH
    (SELECT aspects FROM current_themes) AS member_aspects,
    (SELECT aspect_themes FROM current_themes) AS member_themes,
    (SELECT phrases FROM current_themes) AS typed_phrases,
    (SELECT phrase_words FROM current_themes) AS reduced_phrases,
    (SELECT phrase_themes FROM current_themes) AS themes_of_phrases,
    ifNull((SELECT any_phrase FROM current_themes), '') AS pattern,
    arrayMap(a -> transform(a, member_aspects, member_themes, ''), triplets.aspect) AS of_triplets,
    if(pattern != '' AND match(text, pattern), length(sentences.start), 0) AS searched,
    arrayMap(
        (s, e) -> replaceRegexpAll(concat(' ', replaceRegexpAll(lowerUTF8(substringUTF8(text, s + 1, e - s)), '[\'’]', ''), ' '), '[^\\pL\\pN\\pM]+', ' '),
        arraySlice(sentences.start, 1, searched), arraySlice(sentences.end, 1, searched)) AS reduced,
    arrayMap(s -> arrayFilter(p -> position(s, reduced_phrases[p]) > 0, arrayEnumerate(reduced_phrases)), reduced) AS found,
    arrayFlatten(found) AS hit_phrases,
    arrayFlatten(arrayMap((ps, s) -> arrayMap(p -> toUInt32(s - 1), ps), found, arrayEnumerate(found))) AS hit_sentences,
    arrayMap(s -> arrayFilter((o, os) -> os = s, CAST(overall.sentiment, 'Array(String)'), overall.sentence), hit_sentences) AS hit_opinions,
    arrayMap(p -> toUInt32(0), hit_phrases) AS nowhere
SELECT
    *,
    arrayConcat(arrayFilter(t -> t != '', of_triplets), arrayMap(p -> themes_of_phrases[p], hit_phrases)) AS `themed.theme`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.aspect, of_triplets), arrayMap(p -> typed_phrases[p], hit_phrases)) AS `themed.member`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.sentence, of_triplets), hit_sentences) AS `themed.sentence`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.aspect_start, of_triplets), nowhere) AS `themed.aspect_start`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.aspect_end, of_triplets), nowhere) AS `themed.aspect_end`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.opinion, of_triplets), arrayMap(p -> '', hit_phrases)) AS `themed.opinion`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.opinion_start, of_triplets), nowhere) AS `themed.opinion_start`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.opinion_end, of_triplets), nowhere) AS `themed.opinion_end`,
    arrayConcat(arrayFilter((x, t) -> t != '', triplets.confidence, of_triplets), arrayMap(p -> toFloat64(1), hit_phrases)) AS `themed.confidence`,
    arrayConcat(
        arrayFilter((x, t) -> t != '', CAST(triplets.sentiment, 'Array(String)'), of_triplets),
        arrayMap(os -> if(empty(os) OR has(os, 'negative'), 'negative', os[1]), hit_opinions)) AS `themed.sentiment`
FROM current_rows;

-- Readers take this only while its revision is the current one, and otherwise read the rows.
CREATE MATERIALIZED VIEW IF NOT EXISTS theme_daily_rollup
REFRESH EVERY 1 MINUTE
ENGINE = MergeTree ORDER BY (version, day, source, theme, sentiment) SETTINGS allow_nullable_key = 1
AS SELECT
    version, day, last_day, source, theme, sentiment,
    count() AS mentions,
    countIf(place_in_sentiment = 1) AS reviews,
    countIf(place = 1) AS firsts,
    ifNull((SELECT revision FROM current_themes), 0) AS revision,
    now64(3, 'UTC') AS refreshed_at
FROM (SELECT * FROM themed_rows WHERE (SELECT notEmpty(names) FROM current_themes))
ARRAY JOIN
    themed.theme AS theme, themed.sentiment AS sentiment,
    arrayEnumerateUniq(themed.theme, themed.sentiment) AS place_in_sentiment, arrayEnumerateUniq(themed.theme) AS place
GROUP BY version, day, last_day, source, theme, sentiment;

CREATE VIEW IF NOT EXISTS themes AS
SELECT theme, 'aspect' AS kind, member FROM current_themes ARRAY JOIN aspect_themes AS theme, aspects AS member
UNION ALL
SELECT theme, 'phrase' AS kind, member FROM current_themes ARRAY JOIN phrase_themes AS theme, phrases AS member;

CREATE VIEW IF NOT EXISTS theme_reviews AS
WITH arrayFilter((s, t) -> t = theme, themed.sentiment, themed.theme) AS said
SELECT
    version, topic, id AS review_id, product, source, stars, time, day, attributes, theme,
    length(said) AS mentions, has(said, 'positive') AS positive, has(said, 'neutral') AS neutral, has(said, 'negative') AS negative
FROM themed_rows
ARRAY JOIN arrayDistinct(themed.theme) AS theme
WHERE version = (SELECT any(version) FROM active_version);

CREATE VIEW IF NOT EXISTS theme_daily AS
SELECT
    version, day, source, theme,
    sum(mentions) AS mentions, count() AS reviews, sum(positive) AS positive, sum(neutral) AS neutral, sum(negative) AS negative
FROM theme_reviews
GROUP BY version, day, source, theme;

CREATE VIEW IF NOT EXISTS hidden_aspects AS
SELECT arrayJoin(hidden) AS aspect FROM current_themes;
