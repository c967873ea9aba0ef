INSERT INTO product_days
WITH
    arrayDistinct(arrayFilter((c, s) -> s = 'negative' AND c != '', `findings.category`, `findings.sentiment`)) AS categories,
    arrayDistinct(arrayFilter((g, s) -> s = 'negative' AND g != 0, `findings.group`, `findings.sentiment`)) AS groups,
    sumMap(CAST(categories, 'Array(String)'), arrayMap(c -> 1, categories)) AS by_category,
    sumMap(groups, arrayMap(g -> 1, groups)) AS by_group
SELECT
    @version, name, assumeNotNull(day), assumeNotNull(last_day), @stamp,
    count(), countIf(suspect_group != ''), count(stars), sum(ifNull(stars, 0)), sum(ifNull(stars * stars, 0)), groupUniqArray(toString(source)),
    by_category.1, by_category.2, by_group.1, by_group.2
FROM counted_figures
ARRAY JOIN arrayDistinct(['', toString(product)]) AS name
WHERE version = @version AND filed_day IN @days AND day IS NOT NULL
GROUP BY name, day, last_day
