SELECT ifNull(toString(day), ''), ifNull(toString(last_day), ''), {{template "tally" "true"}}
FROM {{template "facts" .}}
WHERE subject = @subject
GROUP BY day, last_day
