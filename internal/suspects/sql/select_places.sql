SELECT DISTINCT topic, id, day, scope
FROM suspect_places
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
