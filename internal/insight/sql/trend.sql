SELECT ifNull(toString(day), ''), ifNull(toString(last_day), ''), {{template "tally" "true"}}
FROM {{template "mention_counts" .}}
WHERE subject = @subject
GROUP BY day, last_day
