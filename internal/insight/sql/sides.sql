SELECT {{template "side" .}} AS name, sum(reviews), sum(rated), sum(stars_sum)
FROM {{template "volume" .}}
WHERE name != ''
GROUP BY name
ORDER BY name IN @first DESC, sum(reviews) DESC, name
LIMIT @limit
