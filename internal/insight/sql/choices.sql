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
WHERE name != '' AND positionCaseInsensitiveUTF8(name, @text) > 0
GROUP BY name
ORDER BY reviews DESC, name
LIMIT @limit
