SELECT {{template "place"}}
FROM review_places
WHERE version = @version AND {{template "after"}}
ORDER BY topic, id, written DESC
LIMIT 1 BY topic, id
LIMIT @most
-- At least one block is read from each part.
SETTINGS max_block_size = 8192
