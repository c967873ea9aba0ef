-- A day keeps the rows of the products that it no longer has.
SELECT DISTINCT toString(product) AS name
FROM summed_days
WHERE version = @version AND named
    AND day GLOBAL IN (SELECT day FROM summed_days WHERE version = @version AND NOT named AND stamp > @after)
ORDER BY name
