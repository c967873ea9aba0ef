-- The entries of the version log that did not lose a race.
CREATE VIEW IF NOT EXISTS version_history AS
SELECT sequence, at, entry, action, version, bundle, model, source, reading, objection
FROM version_log
ORDER BY sequence, _block_number, at, entry
LIMIT 1 BY sequence;

-- The first version that is registered is active until another is promoted.
CREATE VIEW IF NOT EXISTS active_version AS
SELECT version, bundle, model
FROM version_history
WHERE sequence = 1 OR action IN ('promote', 'rollback')
ORDER BY sequence DESC
LIMIT 1;

-- Empty for UTC. A subquery is also empty while ClickHouse analyses a view, so readers supply the default.
CREATE VIEW IF NOT EXISTS reporting_zone AS
SELECT argMax(value, at) AS zone FROM database_settings WHERE name = 'time_zone';

-- The reviews of every version, with edits and deletes applied. A review that is dated by day
-- or month keeps that date in any time zone. It was written between day and last_day.
CREATE VIEW IF NOT EXISTS current_rows AS
WITH coalesce(nullIf((SELECT zone FROM reporting_zone), ''), 'UTC') AS zone
SELECT
    *,
    rating * 5 / rating_max AS stars,
    if(time_precision = 'instant', toDate32(time, zone), toDate32(time, 'UTC')) AS day,
    if(time_precision = 'month', addDays(addMonths(day, 1), -1), day) AS last_day
FROM review_rows FINAL
WHERE NOT deleted;

CREATE VIEW IF NOT EXISTS active_rows AS
SELECT *
FROM current_rows
WHERE version = (SELECT any(version) FROM active_version);

CREATE VIEW IF NOT EXISTS reviews AS
SELECT
    version, topic, id, product, source, rating, rating_max, stars, time, time_precision, day,
    received_at, attributes, text, status,
    length(sentences.start) AS sentence_count,
    length(triplets.sentence) AS triplet_count
FROM active_rows;

CREATE VIEW IF NOT EXISTS sentences AS
SELECT
    version, topic, id AS review_id, toUInt32(place - 1) AS sentence, product, source, stars, time, day,
    s.start AS start, s.end AS end,
    substringUTF8(review_text, s.start + 1, s.end - s.start) AS text,
    countEqual(triplets.sentence, sentence) AS triplet_count
FROM (SELECT * EXCEPT (text), text AS review_text FROM active_rows)
ARRAY JOIN
    CAST(arrayZip(sentences.start, sentences.end), 'Array(Tuple(start UInt32, end UInt32))') AS s,
    arrayEnumerate(sentences.start) AS place;

CREATE VIEW IF NOT EXISTS triplets AS
SELECT
    version, topic, id AS review_id, sentence, product, source, stars, time, day, attributes, aspect,
    substringUTF8(text, aspect_start + 1, aspect_end - aspect_start) AS aspect_text,
    substringUTF8(text, opinion_start + 1, opinion_end - opinion_start) AS opinion_text,
    aspect_start, aspect_end, opinion_start, opinion_end, sentiment, confidence
FROM active_rows
ARRAY JOIN
    triplets.sentence AS sentence,
    triplets.aspect AS aspect,
    triplets.aspect_start AS aspect_start,
    triplets.aspect_end AS aspect_end,
    triplets.opinion_start AS opinion_start,
    triplets.opinion_end AS opinion_end,
    triplets.sentiment AS sentiment,
    triplets.confidence AS confidence;

CREATE VIEW IF NOT EXISTS overall_opinions AS
SELECT
    version, topic, id AS review_id, sentence, product, source, stars, time, day, attributes,
    substringUTF8(text, opinion_start + 1, opinion_end - opinion_start) AS opinion_text,
    opinion_start, opinion_end, sentiment, confidence
FROM active_rows
ARRAY JOIN
    overall.sentence AS sentence,
    overall.opinion_start AS opinion_start,
    overall.opinion_end AS opinion_end,
    overall.sentiment AS sentiment,
    overall.confidence AS confidence;
