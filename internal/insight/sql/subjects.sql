WITH
    {{if .Ranged}}ifNull({{template "in" "chosen"}}, false){{else}}true{{end}} AS chosen,
    ifNull({{template "in" "now"}}, false) AS recent,
    ifNull({{template "in" "before"}}, false) AS earlier
SELECT subject, {{template "tally" "chosen"}}, {{template "tally" "recent"}}, {{template "tally" "earlier"}}, count() OVER ()
FROM {{template "mention_counts" .}}
GROUP BY subject
HAVING sumIf(distinct_reviews, chosen) > 0 AND subject NOT IN @left_out
ORDER BY sumIf(if(@rank = '', distinct_reviews, reviews), chosen AND (@rank = '' OR sentiment = @rank)) DESC, subject
LIMIT @limit
