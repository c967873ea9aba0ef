-- The ids from which some reviews have moved, as when a file came again with --source, or an import was undone.
-- An undo leaves no marker, but the journal has the review's records under the other id.
WITH left_behind AS
(
    SELECT id FROM review_rows
    WHERE version = @version AND topic = @topic AND deleted
        AND has(@ids, JSONExtractString(history, 'moved_to'))
),
-- After a merge, the journal may tell only that a review's message was sent under such an id.
vacated AS
(
    SELECT id FROM review_rows FINAL
    WHERE version = @version AND topic = @topic AND JSONExtractBool(history, 'void') AND id GLOBAL IN
        (SELECT id FROM import_journal WHERE version = @version AND topic = @topic AND kind = 'message' AND has(@ids, owner))
)
SELECT id, toBool(max(has_text))
FROM
(
    SELECT id, NOT deleted AS has_text FROM review_rows WHERE topic = @topic AND id GLOBAL IN left_behind
    UNION ALL
    SELECT owner, true
    FROM import_journal
    WHERE topic = @topic AND NOT has(@ids, owner) AND content != ''
        AND (owner GLOBAL IN left_behind OR (kafka_topic, kafka_partition, kafka_offset) GLOBAL IN
        (
            SELECT kafka_topic, kafka_partition, kafka_offset FROM import_journal FINAL
            WHERE version = @version AND topic = @topic AND has(@ids, owner)
        ))
    UNION ALL
    -- A correction holds its sentence.
    SELECT review_id, true
    FROM edit_log
    WHERE topic = @topic AND NOT has(@ids, review_id) AND (review_id GLOBAL IN left_behind OR review_id GLOBAL IN vacated)
)
GROUP BY id
