-- A few reviews of each of some groups.
SELECT topic, id
FROM counted_figures
ARRAY JOIN `findings.group` AS group_id
WHERE version = @version AND group_id IN (SELECT group_id FROM unlabelled)
LIMIT 8 BY group_id
