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
