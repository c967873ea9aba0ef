SELECT id, concat(version, ' ', text_number) AS row_key
FROM review_places
WHERE topic = @topic AND has(@ids, id) AND (version, text_number) IN
(
    SELECT version, text_number
    FROM review_words
    WHERE text_number IN (SELECT text_number FROM review_places WHERE topic = @topic AND has(@ids, id))
)
