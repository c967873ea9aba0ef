-- A day that has lost all its reviews gets its stamp too.
INSERT INTO summed_days
SELECT @version, name != '', summed, name, @stamp
FROM
(
    SELECT filed_day AS summed, toString(product) AS name FROM counted_figures WHERE version = @version AND filed_day IN @days
    UNION ALL
    SELECT toDate32(arrayJoin(@days)), ''
)
GROUP BY summed, name
