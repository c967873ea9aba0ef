-- Grouping by one number is several times as quick as by a name, so the periods go into a code's spare bits.
-- Subjects that tie with the last are listed too, since only their names can put them in order.
WITH bitTest(code, 4) AS chosen, bitTest(code, 5) AS recent, bitTest(code, 6) AS earlier
SELECT
    bitShiftRight(code, 8) AS key, any(name), toString(max(latest)),
    sumIf(n, chosen AND if(@rank = '', bitAnd(code, 12) = 12, bitAnd(code, 11) = if(@rank = 'positive', 9, 10))) AS weight,
    {{template "coded_tally" "chosen"}}, {{template "coded_tally" "recent"}}, {{template "coded_tally" "earlier"}},
    count() OVER ()
FROM
(
    SELECT timed AS code, {{if eq .By "aspect"}}''{{else}}toString(any(subject)){{end}} AS name, max(filed_day) AS latest, sum(mentions) AS n
    FROM
    (
        SELECT
            filed_day, subject, n AS mentions,
            code + toUInt8(16 * {{if .Ranged}}ifNull({{template "in" "chosen"}}, 0){{else}}1{{end}}
                + 32 * ifNull({{template "in" "now"}}, 0) + 64 * ifNull({{template "in" "before"}}, 0)) AS timed
        FROM {{template "coded" .}}
    )
    GROUP BY timed
)
GROUP BY key
HAVING sumIf(n, chosen) > 0 AND key NOT IN (SELECT {{template "key" "arrayJoin(CAST(@left_out, 'Array(String)'))"}})
ORDER BY weight DESC{{if ne .By "aspect"}}, any(name){{end}}
LIMIT @limit WITH TIES
