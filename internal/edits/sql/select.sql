-- The inner query finds the numbers that may match. Only then is it settled which row won each of them.
WITH (@area = '' OR area = @area) AND (NOT @by_id OR id = toUUID(@id) OR refers_to = toUUID(@id)) AS wanted
SELECT sequence, id, at, author, area, action, target, reviews, detail, lasting, refers_to
FROM
(
    SELECT * FROM edit_log
    WHERE sequence IN (SELECT sequence FROM edit_log WHERE wanted)
    ORDER BY sequence, _block_number, at, id
    LIMIT 1 BY sequence
)
WHERE wanted
ORDER BY sequence
