-- The views from a stored row to its figures, each on the one before, and then those of the figures' state.

-- The reviews of every version, with users' findings in place of the model's in each corrected sentence.
-- Only corrected reviews take the second branch, which has to read their text.
-- cluster: shards corrected_rows
CREATE OR REPLACE VIEW corrected_rows AS
SELECT
    *,
    -- It tells a finding from the review's others, and changes with it.
    arrayMap(
        (phrase, aspect, kind, sentiment, category) -> toUInt32(cityHash64(phrase, aspect, kind, sentiment, category)),
        `findings.lower_phrase`, `findings.aspect`, `findings.kind`, `findings.sentiment`,
        `findings.category`) AS `findings.key`
FROM
(
    SELECT
        * EXCEPT ('^findings[.]'), emptyArrayUInt32() AS corrected_sentences,
        `findings.sentence`, `findings.aspect`, `findings.aspect_start`, `findings.aspect_end`,
        `findings.lower_phrase`, `findings.phrase_start`, `findings.phrase_end`,
        `findings.kind`, `findings.sentiment`, `findings.category`, `findings.confidence`
    FROM winning_rows
    WHERE NOT deleted AND (topic, id) NOT IN (SELECT topic, id FROM sentence_corrections)

    UNION ALL

    SELECT * EXCEPT found, found.1, found.2, found.3, found.4, found.5, found.6, found.7, found.8, found.9, found.10, found.11
    FROM
    (
        WITH
            arrayMap(i -> toUInt32(i - 1), arrayEnumerate(`sentences.start`)) AS numbers,
            arrayMap(
                (s, e) -> indexOf(fixed_hashes, lower(hex(SHA256(substringUTF8(text, s + 1, e - s))))),
                `sentences.start`, `sentences.end`) AS fixes,
            arrayFilter(f -> fixes[f.1 + 1] = 0, arrayZip(
                `findings.sentence`, `findings.aspect`, `findings.aspect_start`, `findings.aspect_end`,
                `findings.lower_phrase`, `findings.phrase_start`, `findings.phrase_end`,
                `findings.kind`, `findings.sentiment`, `findings.category`, `findings.confidence`)) AS of_model,
            arrayFlatten(arrayMap(
                (n, s, fix) -> arrayMap(
                    f -> (
                        n, f.1, toUInt32(if(f.3 > 0, s + f.2, 0)), toUInt32(if(f.3 > 0, s + f.3, 0)),
                        f.4, toUInt32(s + f.5), toUInt32(s + f.6), f.7, f.8, f.9, f.10),
                    fixed_findings[fix]),
                numbers, `sentences.start`, fixes)) AS of_users,
            arrayConcat(of_model, of_users) AS unsorted
        SELECT
            stored.* EXCEPT ('^findings[.]'), -- A plain star would put topic and id first.
            arrayFilter((n, fix) -> fix > 0, numbers, fixes) AS corrected_sentences,
            arraySort((f, i) -> (f.1, i), unsorted, arrayEnumerate(unsorted)) AS found
        FROM
        (
            SELECT * FROM winning_rows WHERE NOT deleted AND (topic, id) IN (SELECT topic, id FROM sentence_corrections)
        ) AS stored
        LEFT JOIN
        (
            SELECT
                topic, id, groupArray(sentence_hash) AS fixed_hashes,
                groupArray(arrayZip(
                    `findings.aspect`, `findings.aspect_start`, `findings.aspect_end`,
                    `findings.lower_phrase`, `findings.phrase_start`, `findings.phrase_end`,
                    `findings.kind`, `findings.sentiment`, `findings.category`, `findings.confidence`)) AS fixed_findings
            FROM sentence_corrections FINAL
            WHERE NOT undone
            GROUP BY topic, id
        ) AS fixed USING (topic, id)
    )
) AS corrected
LEFT JOIN (SELECT topic, id, suspect_group, excluded FROM review_trust FINAL) AS trust USING (topic, id);

-- With the group of each finding, or 0. Name the reviews that you want, or all groups are loaded.
-- cluster: shards grouped_rows
CREATE OR REPLACE VIEW grouped_rows AS
SELECT
    * EXCEPT (finding_keys, group_ids),
    arrayMap(k -> group_ids[indexOf(finding_keys, k)], `findings.key`) AS `findings.group`
FROM corrected_rows
LEFT JOIN (SELECT version, topic, id, finding_keys, group_ids FROM finding_groups FINAL) AS found USING (version, topic, id);

-- With all that review_figures keeps, but for the themes.
--
-- A mention's rank lets a sum count reviews. It is 3 for the review's surest mention of a subject, 2 for its
-- surest of that subject with another sentiment, 1 for the rest, and 0 for a finding that has no such subject.
-- Since the surest comes first, ranks stay right when a filter drops the less sure.
--
-- A mention's code is its subject, rank and sentiment as one number, which is quick to count by.
-- internal/insight/codes.go says what each bit means.
-- cluster: shards ranked_rows
CREATE OR REPLACE VIEW ranked_rows AS
WITH
    arraySort((i, c) -> (-c, i), arrayEnumerate(`findings.confidence`), `findings.confidence`) AS surest,
    arraySort((place, i) -> i, arrayEnumerate(surest), surest) AS places,
    arrayMap(e -> e > 0, `findings.aspect_end`) AS named,
    arrayMap(s -> toUInt8((s = 'positive') + 2 * (s = 'negative')), `findings.sentiment`) AS sentiments,
    -- The subject of a finding that names no aspect is its phrase.
    arrayMap(
        (n, aspect, phrase) -> if(n, bitShiftLeft(cityHash64(aspect), 8), bitShiftLeft(cityHash64(phrase), 8) + 128),
        named, `findings.aspect`, `findings.lower_phrase`) AS subjects,
    arrayMap(c -> bitShiftLeft(cityHash64(c), 8) * (c != ''), `findings.category`) AS categories,
    keys -> arraySort((rank, i) -> i, arrayMap(
        (a, b) -> toUInt8(1 + (a = 1) + (b = 1)),
        arrayEnumerateUniq(arraySort((k, place) -> place, keys, places)),
        arrayEnumerateUniq(arraySort((k, place) -> place, arrayMap((k, s) -> k + s, keys, sentiments), places))),
        surest) AS ranks_of,
    ranks_of(subjects) AS ranks
SELECT
    *,
    ifNull(day, toDate32('1900-01-01')) AS filed_day,
    toUInt8(if(day IS NULL, 2, time_precision = 'month')) AS span, -- 0 for a day, 1 for a month, 2 for no date.
    toUInt32(length(text)) AS text_bytes,
    toUInt32(length(identity(`sentences.start`))) AS sentence_count,
    arrayUniq(arrayFilter((s, n) -> n, `findings.sentence`, named)) AS sentences_with_triplet,
    toBool(has(sentiments, 1)) AS praising,
    toBool(has(sentiments, 2)) AS complaining,
    arrayMap((rank, n) -> toUInt8(rank * n), ranks, named) AS `findings.aspect_rank`,
    arrayMap((rank, n) -> toUInt8(rank * (NOT n)), ranks, named) AS `findings.overall_rank`,
    arrayMap((rank, c) -> toUInt8(rank * (c > 0)), ranks_of(categories), categories) AS `findings.category_rank`,
    arrayMap((k, rank, s) -> k + 4 * rank + s, subjects, ranks, sentiments) AS `findings.code`,
    arrayMap((k, rank, s) -> (k + 4 * rank + s) * (k > 0), categories, `findings.category_rank`, sentiments) AS `findings.category_code`
FROM grouped_rows;

-- The themes that have an aspect, a category or a product, as their places among the names.
-- cluster: main theme_lookup
CREATE OR REPLACE VIEW theme_lookup AS
SELECT pair.1 AS member, groupArray(toUInt64(pair.2)) AS themes
FROM current_themes
ARRAY JOIN arrayConcat(
    arrayMap((a, t) -> (a, indexOf(names, t)), aspects, aspect_themes),
    arrayFlatten(arrayMap((cs, t) -> arrayMap(c -> (concat('category:', c), t), cs), categories, arrayEnumerate(names))),
    arrayFlatten(arrayMap((ps, t) -> arrayMap(p -> (concat('product:', p), t), ps), products, arrayEnumerate(names)))) AS pair
GROUP BY member;

-- With the review's mentions of themes, as themed.*. A mention is one of these:
--   A finding whose category or aspect is in the theme. If both are, its member is the category, as "category:price".
--   A sentence that holds one of the theme's phrases.
--   A finding in one of the theme's problems. Problems keep changing, so these are added on reading:
--     by theme_reviews below, and by internal/insight/sql/theme_problems.sql.
-- A theme that names products has mentions only in their reviews.
-- cluster: shards themed_rows
CREATE OR REPLACE VIEW themed_rows AS
WITH (SELECT names FROM current_themes) AS theme_names
SELECT
    * EXCEPT mentioned,
    arrayMap(m -> theme_names[m.1], mentioned) AS `themed.theme`,
    arrayMap(m -> m.2, mentioned) AS `themed.member`,
    arrayMap(m -> (m.3).1, mentioned) AS `themed.sentence`,
    arrayMap(m -> (m.3).2, mentioned) AS `themed.aspect_start`,
    arrayMap(m -> (m.3).3, mentioned) AS `themed.aspect_end`,
    arrayMap(m -> (m.3).4, mentioned) AS `themed.opinion`,
    arrayMap(m -> (m.3).5, mentioned) AS `themed.opinion_start`,
    arrayMap(m -> (m.3).6, mentioned) AS `themed.opinion_end`,
    arrayMap(m -> (m.3).7, mentioned) AS `themed.confidence`,
    arrayMap(m -> (m.3).8, mentioned) AS `themed.sentiment`
-- As a column of a subquery, mentioned is planned once, and not for each line above.
FROM
(
    -- Here a theme is its place among the names.
    WITH
        (SELECT arrayMap(p -> empty(p), products) FROM current_themes) AS for_all_products,
        (SELECT phrases FROM current_themes) AS typed_phrases,
        (SELECT phrase_words FROM current_themes) AS reduced_phrases,
        (SELECT arrayMap(t -> indexOf(names, t), phrase_themes) FROM current_themes) AS themes_of_phrases,
        (SELECT (groupArray(member), groupArray(themes)) FROM theme_lookup) AS lookup,
        member -> lookup.2[transform(member, lookup.1, arrayEnumerate(lookup.1), toUInt32(0))] AS themes_with,

        -- Each is (theme, member, finding). The finding has what the columns after themed.member take.
        arrayFlatten(arrayMap(
            (f, category, aspect, of_category, of_aspect) -> arrayMap(
                t -> (t, if(has(of_category, t), concat('category:', category), aspect), f),
                arrayDistinct(arrayConcat(of_category, of_aspect))),
            arrayZip(
                `findings.sentence`, `findings.aspect_start`, `findings.aspect_end`, `findings.lower_phrase`,
                `findings.phrase_start`, `findings.phrase_end`, `findings.confidence`,
                CAST(`findings.sentiment`, 'Array(String)')),
            CAST(`findings.category`, 'Array(String)'), CAST(`findings.aspect`, 'Array(String)'),
            arrayMap(c -> themes_with(concat('category:', c)), CAST(`findings.category`, 'Array(String)')),
            arrayMap(a -> themes_with(a), CAST(`findings.aspect`, 'Array(String)')))) AS of_findings,

        -- Any text with one of the phrases matches this. It has only their starts, in order, and a rough test for
        -- what is between words, so that it stays small and quick with the most and the longest phrases.
        arrayStringConcat(
            arraySort(arrayMap(p -> replaceAll(trimBoth(leftUTF8(p, 24)), ' ', '[^a-z0-9]+'), reduced_phrases)),
            '|') AS pattern,
        -- One search of the whole text spares most reviews the search of each sentence.
        pattern != '' AND match(replaceAll(replaceAll(text, '\'', ''), '’', ''), concat('(?i:', pattern, ')')) AS promising,
        arraySlice(sentences.start, 1, if(promising, length(identity(sentences.start)), 0)) AS searched_starts,
        arrayMap(
            (s, e) -> substringUTF8(text, s + 1, e - s),
            searched_starts, arraySlice(sentences.end, 1, length(searched_starts))) AS searched,
        -- As internal/insight/themes reduces a phrase, with a space before the first word.
        raw -> replaceRegexpAll(concat(' ', replaceRegexpAll(lowerUTF8(raw), '[\'’]', '')), '[^\\pL\\pN\\pM]+', ' ') AS reduce,
        -- A hit is (phrase, sentence, the sentence's start, its text, where its reduced text has the phrase).
        -- A reduced phrase has only letters, digits and spaces, so as a pattern it stands for itself.
        arrayFlatten(arrayMap(
            (n, start, raw, reduced) -> arrayMap(
                p -> (p, toUInt32(n - 1), start, raw, position(reduced, reduced_phrases[p])),
                arraySort(multiMatchAllIndices(reduced, reduced_phrases))),
            arrayEnumerate(searched), searched_starts, searched,
            arrayMap(raw -> reduce(concat(raw, ' ')), searched))) AS hits,
        -- Whether the words between two offsets of the review share one with a hit.
        (hit, from_offset, to_offset) -> to_offset > 0
            AND length(reduce(leftUTF8(hit.4, greatest(to_offset, hit.3) - hit.3))) > hit.5
            AND length(reduce(leftUTF8(hit.4, greatest(from_offset, hit.3) - hit.3))) < hit.5 + length(reduced_phrases[hit.1]) - 1
            AS overlaps,
        -- A hit has the sentiment of the findings on its words, or else of its sentence's others. A model without
        -- categories misses facts such as "won't turn on", so its findings on other aspects do not count.
        -- It is a complaint if one of those is. If there are none it is a complaint too, unless a model with
        -- categories found only other things in the whole review.
        if(arrayExists(c -> c != '', `findings.category`) AND NOT has(`findings.sentiment`, 'negative'), 'neutral', 'negative') AS by_default,
        arrayMap(
            hit -> arrayFilter(f -> f.1 = hit.2, arrayZip(
                `findings.sentence`, `findings.aspect_start`, `findings.aspect_end`, `findings.phrase_start`,
                `findings.phrase_end`, CAST(`findings.category`, 'Array(String)'), CAST(`findings.sentiment`, 'Array(String)'))),
            hits) AS beside_hits,
        arrayMap(
            (hit, beside) -> arrayFilter(f -> overlaps(hit, f.2, f.3) OR overlaps(hit, f.4, f.5), beside),
            hits, beside_hits) AS on_hits,
        arrayMap(
            (beside, on_words) -> arrayMap(f -> f.7, if(empty(on_words), arrayFilter(f -> f.6 != '' OR f.3 = 0, beside), on_words)),
            beside_hits, on_hits) AS hit_sentiments,
        arrayMap(
            (hit, said) -> (toUInt64(themes_of_phrases[hit.1]), typed_phrases[hit.1], (
                hit.2, toUInt32(0), toUInt32(0), '', toUInt32(0), toUInt32(0), toFloat64(1),
                multiIf(empty(said), by_default, has(said, 'negative'), 'negative', said[1]))),
            hits, hit_sentiments) AS of_phrases,

        themes_with(concat('product:', toString(product))) AS for_this_product,
        arrayFilter(m -> for_all_products[m.1] OR has(for_this_product, m.1), arrayConcat(of_findings, of_phrases)) AS mentioned
    SELECT *, mentioned FROM ranked_rows
);

-- With all that review_figures keeps.
-- cluster: shards live_figures
CREATE OR REPLACE VIEW live_figures AS
WITH
    arraySort((i, c) -> (-c, i), arrayEnumerate(`themed.confidence`), `themed.confidence`) AS surest,
    arraySort((place, i) -> i, arrayEnumerate(surest), surest) AS places,
    arraySort((x, place) -> place, `themed.sentiment`, places) AS sentiments,
    arraySort((x, place) -> place, `themed.theme`, places) AS themes
SELECT
    *,
    arraySort((rank, i) -> i, arrayMap(
        (a, b) -> toUInt8(1 + (a = 1) + (b = 1)), arrayEnumerateUniq(themes), arrayEnumerateUniq(themes, sentiments)),
        surest) AS `themed.theme_rank`,
    arrayMap(
        (theme, rank, s) -> bitShiftLeft(cityHash64(theme), 8) + toUInt8(4 * rank + (s = 'positive') + 2 * (s = 'negative')),
        `themed.theme`, `themed.theme_rank`, `themed.sentiment`) AS `themed.code`
FROM themed_rows;

-- What figures depend on, beside each review's own rows. When either changes, a sweep follows.
-- themes must never come back to a number that it has had.
-- cluster: main figure_basis
CREATE OR REPLACE VIEW figure_basis AS
SELECT
    coalesce(nullIf((SELECT zone FROM reporting_zone), ''), 'UTC') AS zone,
    ifNull((SELECT revision FROM current_themes), 0) AS themes;

-- The last finished pass of each version. Its figures hold all that was stored before refreshed_at.
-- cluster: main figure_progress
CREATE OR REPLACE VIEW figure_progress AS
SELECT * EXCEPT waiting_since, least(ifNull(waiting_since, now64(3, 'UTC')), now64(3, 'UTC')) AS refreshed_at
FROM (SELECT * FROM figure_states FINAL) AS states
LEFT JOIN
(
    SELECT version, minOrNull(at) AS waiting_since FROM review_changes FINAL WHERE NOT done GROUP BY version
) AS marks USING (version);

-- When each day last changed, and when it was last added up, or 0.
-- cluster: main day_states
CREATE OR REPLACE VIEW day_states AS
SELECT
    version, filed_day, maxIf(stamp, NOT is_sum) AS changed, maxIf(stamp, is_sum) AS summed,
    argMaxIf(its_floor, stamp, is_sum) AS floor, argMaxIf(its_reviews, stamp, is_sum) AS reviews
FROM
(
    SELECT version, filed_day, stamp, true AS is_sum, floor AS its_floor, reviews AS its_reviews FROM day_sums WHERE list = 'volume'
    UNION ALL
    SELECT version, addDays(toDate32('1970-01-01'), day), stamp, false, 0, 0 FROM day_changes
)
GROUP BY version, filed_day;

-- The figures of every version as of its last finished pass, less the excluded reviews. A version has none
-- until its first sweep has ended. Naming filed_day, beside day, spares reading the other days.
-- cluster: shards counted_figures
CREATE OR REPLACE VIEW counted_figures AS
WITH (SELECT (groupArray(toString(version)), groupArray(stamp), groupArray(floor)) FROM figure_progress WHERE floor > 0) AS state
SELECT * EXCEPT (since, until, written, excluded)
FROM review_figures FINAL
WHERE NOT excluded
    AND since <= transform(version, state.1, state.2, toUInt32(0))
    AND until > transform(version, state.1, state.2, toUInt32(0))
    AND written >= transform(version, state.1, state.3, toUInt32(0))
SETTINGS do_not_merge_across_partitions_select_final = 1;
