-- Writes the reviews whose row differs from what the groups and the exclusions say.
INSERT INTO review_trust (topic, id, suspect_group, excluded, sequence)
SELECT topic, id, max(wanted_group), max(wanted_excluded), @sequence
FROM
(
    SELECT topic, review_id AS id, group_id AS wanted_group, false AS wanted_excluded, '' AS had_group, false AS had_excluded
    FROM suspect_reviews
    UNION ALL
    SELECT topic, review_id, '', true, '', false FROM excluded_reviews
    UNION ALL
    SELECT topic, id, '', false, suspect_group, excluded FROM review_trust FINAL
)
GROUP BY topic, id
HAVING max(wanted_group) != max(had_group) OR max(wanted_excluded) != max(had_excluded)
