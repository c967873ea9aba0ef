SELECT {{template "place"}}
FROM review_places
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM changed)
ORDER BY written DESC
LIMIT 1 BY topic, id
