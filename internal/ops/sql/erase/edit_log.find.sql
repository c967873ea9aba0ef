-- An edit goes with the rows that lost a race to it, or one of those would take its place.
SELECT review_id, toString(sequence) FROM edit_history WHERE topic = @topic AND has(@ids, review_id)
UNION ALL
SELECT review_id, concat(toString(sequence), ' ', toString(id)) FROM edit_log WHERE topic = @topic AND has(@ids, review_id)
