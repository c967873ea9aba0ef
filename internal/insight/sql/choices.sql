SELECT name, sum(n) AS reviews
FROM
(
    {{if .Across}}
    SELECT {{.Across}} AS name, reviews AS n FROM {{template "volume" .}}
    {{else}}
    SELECT if(@values, concat(key, '=', value), key) AS name, 1 AS n
    FROM {{template "rows" .}}
    ARRAY JOIN mapKeys(attributes) AS key, mapValues(attributes) AS value
    {{end}}
)
-- A page shows any run of spaces as one, and that is how a reader types it.
WHERE name != '' AND positionCaseInsensitiveUTF8(replaceRegexpAll(name, '[\\s\\p{Z}]+', ' '), @seen) > 0
GROUP BY name
ORDER BY name = @text DESC, lowerUTF8(trimBoth(replaceRegexpAll(name, '[\\s\\p{Z}]+', ' '))) = lowerUTF8(@seen) DESC, reviews DESC, name
LIMIT @limit
