SELECT DISTINCT topic, id FROM review_urgency WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM changed)
