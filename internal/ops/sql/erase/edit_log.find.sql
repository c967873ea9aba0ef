-- An edit goes with its undos and moves, and so under every id that it has had.
-- An entry goes with the rows that lost a race to it, or one of those would take its place.
WITH
    if(empty(refers_to), id, refers_to) AS edit,
    edit GLOBAL IN
        (SELECT if(empty(refers_to), id, refers_to) FROM edit_log WHERE topic = @topic AND has(@ids, review_id)) AS wanted
SELECT review_id, toString(sequence) FROM edit_history WHERE wanted
UNION ALL
SELECT review_id, concat(toString(sequence), ' ', toString(id)) FROM edit_log WHERE wanted
