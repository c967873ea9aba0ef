INSERT INTO day_products
SELECT DISTINCT @version, assumeNotNull(day), assumeNotNull(last_day), name
FROM counted_figures
ARRAY JOIN ['', toString(product)] AS name
WHERE version = @version AND filed_day IN @days AND day IS NOT NULL
