SELECT {{template "side" .}} AS name, sum(reviews), sum(rated), sum(stars_sum)
FROM {{template "volume" .}}
-- A language that the model does not read would seem to have no complaints.
WHERE name != ''{{if eq .Across "language"}} AND NOT reviews_unsupported_language{{end}}
GROUP BY name
ORDER BY name IN @first DESC, sum(reviews) DESC, name
LIMIT @limit
