SELECT
    ifNull(toString(day), ''), ifNull(toString(last_day), ''),
    sum(reviews), sum(rated), sum(stars_sum), sum(praising), sum(complaining), sum(without_triplet),
    sum(empty), sum(failed), sum(unsupported), sum(sentences), toUInt64(sum(sentences) - sum(with_triplet))
FROM (SELECT *, filed AS filed_day, its_span AS span, {{template "day_and_last_day"}} FROM {{template "daily_volume" .}})
GROUP BY day, last_day
ORDER BY day, last_day
