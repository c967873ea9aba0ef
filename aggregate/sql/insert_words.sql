-- A text that has changed since the plan has a mark of its own, and gets its words then.
INSERT INTO review_words (version, word, text_number)
SELECT @version, arrayJoin(words), text_number
FROM
(
    SELECT toString(topic) AS name, id, {{template "text_hash"}} AS text_hash, {{words "text"}} AS words
    FROM winning_rows
    WHERE {{template "changed"}}
) AS stored
INNER JOIN texts ON texts.topic = stored.name AND texts.id = stored.id AND texts.text_hash = stored.text_hash
