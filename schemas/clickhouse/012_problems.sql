-- Findings of one category in much the same words, and the problem that they are linked into.
-- The step problems of the upkeep writes this table and the next three. See internal/problems.
-- cluster: shards problem_groups
CREATE TABLE IF NOT EXISTS problem_groups
(
    version LowCardinality(String),
    id UInt64,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    problem String,
    request Bool COMMENT 'Its findings are requests, and not complaints',
    category LowCardinality(String),
    size UInt32 COMMENT 'The findings that ever joined it. Figures never come from this',
    vague UInt32 COMMENT 'Those of them that do not say what is wrong',
    linked_at UInt32,
    joined_at UInt64,
    names_problem Bool,
    retired Bool COMMENT 'It takes no more findings',
    forgotten Bool COMMENT 'It is retired, and its findings are in no problem',
    vector_sum Array(Float32)
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
PARTITION BY version
ORDER BY (version, id)
TTL toDateTime(at) + INTERVAL 1 DAY DELETE WHERE forgotten
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 30;

-- For each group, the words of one customer that would name it best.
-- cluster: shards problem_labels
CREATE TABLE IF NOT EXISTS problem_labels
(
    version LowCardinality(String),
    group_id UInt64,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    topic LowCardinality(String),
    review_id String,
    words String COMMENT 'Empty where the group has lost its label',
    style Float32,
    vector Array(Float32)
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
PARTITION BY version
ORDER BY (version, group_id)
TTL toDateTime(at) + INTERVAL 1 DAY DELETE WHERE words = ''
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    old_parts_lifetime = 1, cleanup_delay_period = 4, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1;

-- Ids that links, themes and edits may still use: of problems that were merged, and of other versions' problems.
-- Each stands for the problem that holds a group.
-- cluster: shards problem_aliases
CREATE TABLE IF NOT EXISTS problem_aliases
(
    version LowCardinality(String),
    id String,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    group_id UInt64,
    whole Bool COMMENT 'It was most of the problem that it now stands for'
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
PARTITION BY version
ORDER BY (version, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 30;

-- Which process is grouping. It only spares the others the same work, so it is not synced.
-- cluster: shards problem_leases
CREATE TABLE IF NOT EXISTS problem_leases
(
    version LowCardinality(String),
    holder UUID,
    at DateTime64(9, 'UTC') DEFAULT now64(9),
    seconds UInt32
)
ENGINE = {{.Engine "ReplacingMergeTree" "at"}}
PARTITION BY version
ORDER BY (version, holder)
TTL toDateTime(at) + INTERVAL 1 DAY
SETTINGS old_parts_lifetime = 30;

-- The problems of every version as grouping left them, before users' edits.
-- cluster: main found_problems
CREATE VIEW IF NOT EXISTS found_problems AS
SELECT
    g.version AS version, g.problem AS id, any(g.request) AS request,
    (sumMap([toString(g.category)], [g.size]) AS sizes).1[indexOf(sizes.2, arrayMax(sizes.2))] AS category,
    argMax(l.words, (l.words != '', g.names_problem, g.size, g.id)) AS words,
    arrayReverseSort((i, n) -> (n, i), groupArray(g.id), groupArray(g.size)) AS group_ids,
    sum(g.size) AS size, sum(g.vague) AS vague,
    arrayPushBack(groupArrayArray(a.ids), g.problem) AS ids,
    arrayPushBack(groupArrayArray(a.whole_ids), g.problem) AS whole_ids
FROM (SELECT * EXCEPT vector_sum FROM problem_groups FINAL WHERE NOT forgotten) AS g
LEFT JOIN (SELECT group_id, words FROM problem_labels FINAL) AS l ON l.group_id = g.id
LEFT JOIN
(
    SELECT group_id, groupArray(id) AS ids, groupArrayIf(id, whole) AS whole_ids FROM problem_aliases FINAL GROUP BY group_id
) AS a ON a.group_id = g.id
GROUP BY g.version, g.problem;

-- The problems of every version, with users' names, merges and hiding. Groups of requests are here too.
-- A finding is in the problem whose group_ids has its group. ids has every id that stands for the problem.
-- No two names are the same within a version.
-- cluster: main problem_list
CREATE VIEW IF NOT EXISTS problem_list AS
WITH
    -- (action, target, name, into, merged), oldest first.
    (
        SELECT arrayMap(e -> e.2, arraySort(e -> e.1, groupArray((sequence, (toString(action), target,
            JSONExtractString(detail, 'name'), JSONExtractString(detail, 'into'),
            JSONExtract(detail, 'merged', 'Array(String)'))))))
        FROM standing_edits WHERE area = 'problems'
    ) AS operations,
    edited AS
    (
        SELECT
            *,
            arrayLast(e -> e.1 = 'rename' AND has(whole_ids, e.2), assumeNotNull(operations)).3 AS own_name,
            if(own_name != '', own_name, arrayLast(e -> e.1 = 'rename' AND has(ids, e.2), assumeNotNull(operations)).3) AS given_name,
            arrayLast(e -> e.1 IN ('hide', 'show') AND has(whole_ids, e.2), assumeNotNull(operations)).1 = 'hide' AS is_hidden,
            arrayLast(e -> hasAny(whole_ids, e.5), assumeNotNull(operations)).4 AS merged_into,
            merged_into = '' OR has(ids, merged_into) AS leads,
            arrayLast(e -> has(ids, e.4), assumeNotNull(operations)).4 AS merged_under,
            multiIf(NOT leads, merged_into, merged_under != '', merged_under, id) AS family,
            if(given_name != '', given_name, if(words != '', words, category)) AS plain_name,
            arrayExists(e -> hasAny(ids, arrayPushBack(e.5, e.2)) OR has(ids, e.4), assumeNotNull(operations)) AS is_edited
        FROM found_problems
    ),
    merged AS
    (
        SELECT
            version, request,
            argMax((id, plain_name, category, is_hidden, given_name != ''), (leads, size, id)) AS head,
            groupArrayArray(group_ids) AS all_groups, groupArrayArray(ids) AS all_ids,
            groupArray(id) AS part_ids, groupArray(plain_name) AS part_names,
            sum(size) AS findings, sum(vague) AS vague_findings, max(is_edited) AS any_edited,
            row_number() OVER (PARTITION BY version, lowerUTF8(head.2) ORDER BY head.5 DESC, request, findings DESC, head.1) AS namesake
        FROM edited
        GROUP BY version, request, family
    )
SELECT
    version, head.1 AS id,
    multiIf(namesake = 1, head.2, namesake = 2, concat(head.2, ' (', head.3, ')'),
        concat(head.2, ' (', head.3, ' ', toString(namesake), ')')) AS name,
    head.3 AS category, request, toBool(head.4) AS hidden, toBool(head.5) AS renamed, toBool(any_edited) AS edited,
    all_groups AS group_ids, all_ids AS ids, part_ids, part_names, findings, vague_findings / findings AS vagueness
FROM merged;
