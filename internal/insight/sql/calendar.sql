SELECT
    ifNull(toString(day), ''), ifNull(toString(last_day), ''),
    sum(reviews), sum(rated), sum(stars_sum), sum(praising), sum(complaining), sum(reviews_without_triplet),
    sum(reviews_empty), sum(reviews_failed), sum(reviews_unsupported_language), sum(sentences), sum(sentences_without_triplet)
FROM {{template "volume" .}}
GROUP BY day, last_day
ORDER BY day, last_day
