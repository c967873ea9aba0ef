-- A day's earlier rows name the products that it no longer has.
SELECT DISTINCT arrayJoin(products) AS product
FROM summed_days
WHERE version = @version AND day GLOBAL IN (SELECT day FROM summed_days WHERE version = @version AND stamp > @after)
ORDER BY product
