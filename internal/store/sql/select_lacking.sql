SELECT place
FROM wanted AS w
LEFT JOIN
(
    SELECT toString(topic) AS name, id, max(`order`) AS held
    FROM review_rows
    WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM wanted)
    GROUP BY name, id
) AS r ON r.name = w.topic AND r.id = w.id
WHERE r.held < bitShiftLeft(w.least, 1) + (NOT w.failed)
ORDER BY place
SETTINGS join_use_nulls = 0
