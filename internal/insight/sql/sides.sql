SELECT name, sum(reviews), sum(rated), sum(stars_sum)
FROM
(
    SELECT {{template "side" .}} AS name, count() AS reviews, count(stars) AS rated, sum(ifNull(stars, 0)) AS stars_sum
    FROM {{template "figures" .}} {{template "unsummed" .}}
        -- A language that the model does not read would seem to have no complaints.
        {{if eq .Across "language"}} AND status != 'unsupported_language'{{end}}
    GROUP BY name
    {{if .UsesSums}}
    UNION ALL
    SELECT source, v.3, v.4, v.5
    FROM (SELECT version, list, filed_day, v, v.1 AS span, v.2 AS source FROM day_sums FINAL ARRAY JOIN volumes AS v)
    {{template "summed" .}} 'volume' {{if .HasPeriod}} AND {{template "in" "read"}}{{end}}
    {{end}}
)
WHERE name != ''
GROUP BY name
ORDER BY name IN @first DESC, sum(reviews) DESC, name
LIMIT @limit
