-- The ids from which some reviews have moved, as when a file came again with --source.
SELECT id, toBool(max(NOT deleted)) AS has_text
FROM review_rows
WHERE topic = @topic AND id GLOBAL IN
(
    SELECT id FROM review_rows
    WHERE version = @version AND topic = @topic AND deleted AND has(@ids, JSONExtractString(history, 'moved_to'))
)
GROUP BY id
