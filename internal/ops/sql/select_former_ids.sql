-- The ids from which some reviews have moved, as when a file came again with --source, or an import was undone.
-- An undo leaves no marker, but the journal has the review's records under the other id.
WITH
    left_behind AS
    (
        SELECT id FROM review_rows
        WHERE version = @version AND topic = @topic AND deleted
            AND has(@ids, JSONExtractString(history, 'moved_to'))
    ),
    own_records AS
    (
        SELECT kafka_topic, kafka_partition, kafka_offset FROM import_journal FINAL
        WHERE version = @version AND topic = @topic AND has(@ids, owner)
    ),
    -- The ids that an undo has emptied, and that those records once led to, or that the reviews' edits have left.
    vacated AS
    (
        SELECT id FROM review_rows FINAL
        WHERE version = @version AND topic = @topic AND JSONExtractBool(history, 'void') AND id GLOBAL IN
        (
            SELECT id FROM import_journal
            WHERE version = @version AND topic = @topic AND (kafka_topic, kafka_partition, kafka_offset) GLOBAL IN own_records
            UNION ALL
            SELECT review_id FROM edit_log
            WHERE if(empty(refers_to), id, refers_to) GLOBAL IN
                (SELECT refers_to FROM edit_log WHERE topic = @topic AND has(@ids, review_id))
        )
    )
SELECT id, toBool(max(has_text))
FROM
(
    SELECT id, NOT deleted AS has_text FROM review_rows WHERE topic = @topic AND id GLOBAL IN left_behind
    UNION ALL
    SELECT owner, true
    FROM import_journal
    WHERE topic = @topic AND NOT has(@ids, owner) AND content != ''
        AND (owner GLOBAL IN left_behind OR (kafka_topic, kafka_partition, kafka_offset) GLOBAL IN own_records)
    UNION ALL
    -- A correction holds its sentence.
    SELECT review_id, true
    FROM edit_log
    WHERE topic = @topic AND NOT has(@ids, review_id) AND (review_id GLOBAL IN left_behind OR review_id GLOBAL IN vacated)
)
GROUP BY id
