-- The views that docs/reference/sql.md shows. They are of the active version.

-- cluster: main active_figures
CREATE OR REPLACE VIEW active_figures AS
WITH (SELECT any(version) FROM active_version) AS active
SELECT *, ifNull((SELECT any(refreshed_at) FROM figure_progress WHERE version = active), now64(3, 'UTC')) AS refreshed_at
FROM counted_figures
WHERE version = active;

-- cluster: main active_rows
CREATE OR REPLACE VIEW active_rows AS
SELECT *
FROM corrected_rows
WHERE version = (SELECT any(version) FROM active_version) AND NOT excluded;

-- cluster: main sentences
CREATE OR REPLACE VIEW sentences AS
SELECT
    version, topic, id AS review_id, toUInt32(place - 1) AS sentence, product, source, stars, time, day,
    s.start AS start, s.end AS end,
    substringUTF8(review_text, s.start + 1, s.end - s.start) AS text,
    countEqual(arrayFilter((n, e) -> e > 0, `findings.sentence`, `findings.aspect_end`), sentence) AS triplet_count
FROM (SELECT * EXCEPT (text), text AS review_text FROM active_rows)
ARRAY JOIN
    CAST(arrayZip(sentences.start, sentences.end), 'Array(Tuple(start UInt32, end UInt32))') AS s,
    arrayEnumerate(sentences.start) AS place;

-- cluster: main reviews
CREATE OR REPLACE VIEW reviews AS
SELECT
    version, topic, id, product, source, rating, rating_max, stars, time, time_precision, day,
    received_at, attributes, text, status,
    length(identity(sentences.start)) AS sentence_count,
    toUInt64(arrayCount(e -> e > 0, `findings.aspect_end`)) AS triplet_count,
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

-- The active version's groups of findings that are in themes' problems, with each such theme and its products.
-- cluster: main theme_groups
CREATE OR REPLACE VIEW theme_groups AS
SELECT group_id, groupUniqArray((theme, products)) AS themes
FROM
(
    SELECT theme, theme_products AS products, arrayJoin(theme_problems) AS problem
    FROM current_themes
    ARRAY JOIN names AS theme, products AS theme_products, problems AS theme_problems
) AS held
JOIN
(
    SELECT arrayJoin(ids) AS problem, group_ids FROM problem_list WHERE version = (SELECT any(version) FROM active_version)
) AS found USING (problem)
ARRAY JOIN group_ids AS group_id
GROUP BY group_id;

-- cluster: main theme_reviews
CREATE OR REPLACE VIEW theme_reviews AS
WITH
    (SELECT (groupArray(group_id), groupArray(themes)) FROM theme_groups) AS lookup,
    -- Each is (theme, sentiment).
    arrayConcat(arrayZip(`themed.theme`, `themed.sentiment`), arrayFlatten(arrayMap(
        (g, sentiment) -> arrayMap(t -> (t.1, sentiment), arrayFilter(
            t -> empty(t.2) OR has(t.2, product), lookup.2[transform(g, lookup.1, arrayEnumerate(lookup.1), toUInt32(0))])),
        `findings.group`, CAST(`findings.sentiment`, 'Array(String)')))) AS mentioned,
    arrayMap(m -> m.2, arrayFilter(m -> m.1 = theme, mentioned)) AS said
SELECT
    version, topic, id AS review_id, product, source, stars, time, day, attributes, theme,
    length(said) AS mentions, has(said, 'positive') AS positive, has(said, 'neutral') AS neutral, has(said, 'negative') AS negative
FROM themed_rows
ARRAY JOIN arrayDistinct(arrayMap(m -> m.1, mentioned)) AS theme
WHERE version = (SELECT any(version) FROM active_version) AND NOT excluded;

-- cluster: main aspect_daily
CREATE OR REPLACE VIEW aspect_daily AS
SELECT
    version, day, source, aspect, sentiment,
    count() AS mentions, countIf(rank >= 2) AS reviews, any(refreshed_at) AS refreshed_at
FROM active_figures
ARRAY JOIN `findings.aspect` AS aspect, `findings.sentiment` AS sentiment, `findings.aspect_rank` AS rank
WHERE rank > 0
GROUP BY version, day, source, aspect, sentiment;

-- cluster: main category_daily
CREATE OR REPLACE VIEW category_daily AS
SELECT
    version, day, source, category, sentiment,
    count() AS mentions, countIf(rank >= 2) AS reviews, any(refreshed_at) AS refreshed_at
FROM active_figures
ARRAY JOIN `findings.category` AS category, `findings.sentiment` AS sentiment, `findings.category_rank` AS rank
WHERE rank > 0
GROUP BY version, day, source, category, sentiment;

-- What readers call each category. A test compares this with internal/text/categories.go.
-- cluster: main categories
CREATE OR REPLACE VIEW categories AS
SELECT pair.1 AS category, pair.2 AS label
FROM (SELECT arrayJoin([
    ('staff', 'Staff'), ('support', 'Customer support'), ('waiting', 'Waiting times'),
    ('communication', 'Communication'), ('choice', 'Range and stock'), ('booking', 'Ordering and booking'),
    ('delivery', 'Delivery'), ('wrong-order', 'Wrong or missing items'), ('packaging', 'Packaging'),
    ('refunds', 'Returns and refunds'), ('price', 'Price and value'), ('billing', 'Charges and payments'),
    ('honesty', 'Honesty'), ('privacy', 'Privacy and security'), ('policies', 'Rules and policies'),
    ('quality', 'Product quality'), ('faults', 'Faults and bugs'), ('speed', 'Speed'),
    ('effectiveness', 'How well it works'), ('ease-of-use', 'Ease of use'), ('features', 'Features'),
    ('looks', 'Looks'), ('size', 'Size and fit'), ('comfort', 'Comfort'), ('battery', 'Battery'),
    ('connectivity', 'Connections'), ('sound', 'Sound'), ('picture', 'Screen and picture'),
    ('account', 'Account and login'), ('ads', 'Advertising'), ('updates', 'Updates'), ('content', 'Content'),
    ('food', 'Food and drink'), ('cleanliness', 'Cleanliness'), ('noise', 'Noise'), ('location', 'Location'),
    ('atmosphere', 'Atmosphere'), ('facilities', 'Rooms and facilities'), ('safety', 'Safety'),
    ('loyalty', 'Staying or leaving'), ('overall', 'Overall verdict'), ('other', 'Other points')]) AS pair);

-- cluster: main product_aspect_monthly
CREATE OR REPLACE VIEW product_aspect_monthly AS
SELECT
    version,
    addDays(day, 1 - toDayOfMonth(day)) AS month, -- toStartOfMonth would clamp dates before 1970.
    product, source, aspect, sentiment,
    count() AS mentions, countIf(rank >= 2) AS reviews, any(refreshed_at) AS refreshed_at
FROM active_figures
ARRAY JOIN `findings.aspect` AS aspect, `findings.sentiment` AS sentiment, `findings.aspect_rank` AS rank
WHERE rank > 0
GROUP BY version, month, product, source, aspect, sentiment;

-- cluster: main coverage_daily
CREATE OR REPLACE VIEW coverage_daily AS
SELECT
    version, day, source,
    count() AS reviews,
    countIf(sentences_with_triplet = 0) AS reviews_without_triplet,
    countIf(status = 'empty') AS reviews_empty,
    countIf(status = 'failed') AS reviews_failed,
    countIf(status = 'unsupported_language') AS reviews_unsupported_language,
    sum(sentence_count) AS sentences,
    toUInt64(sentences - sum(sentences_with_triplet)) AS sentences_without_triplet,
    count(stars) AS reviews_rated,
    sum(ifNull(stars, 0)) AS stars_sum,
    any(refreshed_at) AS refreshed_at
FROM active_figures
GROUP BY version, day, source;

-- A row for each problem that a review of the active version has. Hidden problems and requests are left out.
-- cluster: main problem_reviews
CREATE OR REPLACE VIEW problem_reviews AS
WITH
    (
        SELECT (
            groupArrayArray(group_ids), groupArrayArray(arrayMap(g -> id, group_ids)),
            groupArray(id), groupArray(name), groupArray(category))
        FROM problem_list
        WHERE version = (SELECT any(version) FROM active_version) AND NOT request AND NOT hidden
    ) AS listed
SELECT
    version, topic, id AS review_id, product, source, stars, time, day, attributes,
    transform(problem_id, listed.3, listed.5, '') AS category,
    transform(problem_id, listed.3, listed.4, '') AS problem,
    problem_id
FROM active_figures
ARRAY JOIN arrayDistinct(arrayMap(g -> transform(g, listed.1, listed.2, ''), `findings.group`)) AS problem_id
WHERE problem_id != '';
