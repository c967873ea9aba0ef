-- The inner query finds the numbers that may match. Only then is it settled which row won each of them.
WITH
    sequence > @after
    AND (@area = '' OR area = @area)
    AND (NOT @by_target OR target = @target)
    AND (NOT @by_review OR (topic = @topic AND review_id = @review_id))
    AND (NOT @by_id OR id = toUUID(@id) OR refers_to = toUUID(@id)) AS wanted
SELECT sequence, id, at, author, area, action, target, topic, review_id, detail, lasting, refers_to
FROM
(
    SELECT * FROM edit_log
    WHERE sequence > @after AND sequence IN (SELECT sequence FROM edit_log WHERE wanted)
    ORDER BY sequence, _block_number, at, id
    LIMIT 1 BY sequence
)
WHERE wanted
ORDER BY sequence
