SELECT ifNull(toString(day), ''), ifNull(toString(last_day), ''), {{template "coded_tally" "true"}}
FROM {{template "coded" .}}
WHERE bitShiftRight(code, 8) = {{template "key" "@subject"}}
GROUP BY day, last_day
