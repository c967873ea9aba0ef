-- A day keeps the rows of the products that it no longer has.
SELECT toString(product) AS name, min(day)
FROM day_products
WHERE version = @version AND product != '' AND day IN CAST(@days, 'Array(Date32)')
GROUP BY name
ORDER BY name
