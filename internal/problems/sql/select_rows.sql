-- The columns are those of aggregate.Row.
SELECT %s FROM grouped_rows WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM members)
