WITH
    {{if .Ranged}}{{template "in" "chosen"}}{{else}}true{{end}} AS chosen,
    {{template "in" "now"}} AS recent,
    {{template "in" "before"}} AS earlier
SELECT subject, {{template "tally" "chosen"}}, {{template "tally" "recent"}}, {{template "tally" "earlier"}}, count() OVER ()
FROM {{template "facts" .}}
GROUP BY subject
HAVING sumIf(firsts, chosen) > 0 AND subject NOT IN @left_out
ORDER BY sumIf(if(@rank = '', firsts, reviews), chosen AND (@rank = '' OR sentiment = @rank)) DESC, subject
LIMIT @limit
