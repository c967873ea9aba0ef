-- A product that a day no longer has gets zeros.
INSERT INTO product_days
SELECT
    @version, name, first, last, @stamp, reviews, suspects, rated, stars_sum, stars_squares, sources,
    by_category.1, by_category.2, by_group.1, by_group.2
FROM
(
    SELECT DISTINCT toString(product) AS name, day AS first, last_day AS last
    FROM day_products
    WHERE version = @version AND day IN @days
) AS known
LEFT JOIN
(
    WITH
        arrayDistinct(arrayFilter((c, s) -> s = 'negative' AND c != '', `findings.category`, `findings.sentiment`)) AS categories,
        arrayDistinct(arrayFilter((g, s) -> s = 'negative' AND g != 0, `findings.group`, `findings.sentiment`)) AS groups
    SELECT
        name, assumeNotNull(day) AS first, assumeNotNull(last_day) AS last,
        count() AS reviews, countIf(suspect_group != '') AS suspects, count(stars) AS rated,
        sum(ifNull(stars, 0)) AS stars_sum, sum(ifNull(stars * stars, 0)) AS stars_squares,
        groupUniqArray(toString(source)) AS sources,
        sumMap(CAST(categories, 'Array(String)'), arrayMap(c -> 1, categories)) AS by_category,
        sumMap(groups, arrayMap(g -> 1, groups)) AS by_group
    FROM counted_figures
    ARRAY JOIN arrayDistinct(['', toString(product)]) AS name
    WHERE version = @version AND filed_day IN @days AND day IS NOT NULL
    GROUP BY name, first, last
) AS sums USING (name, first, last)
SETTINGS join_use_nulls = 0
