SELECT toString(language) AS name, sum(reviews), sum(reviews_unsupported_language)
FROM {{template "volume" .}}
GROUP BY name
