{{/* Queries that count mentions by their codes, which ../codes.go explains. */}}

{{define "key"}}bitAnd({{.}}, bitNot(toUInt64(127))){{end}}

{{/* Whether a code is that of the one complaint that counts for its review and subject. */}}
{{define "complains"}}bitAnd({{.}}, 11) = 10{{end}}

{{/* A row for each mention of a subject, with its code and the columns of its review. */}}
{{define "coded"}}
FROM (SELECT *, {{.Codes}} AS codes FROM {{template "figures" .}} {{if .SumsMentions}}{{template "unsummed" .}}{{end}})
ARRAY JOIN codes AS code
WHERE {{.IsMention "code"}}
{{end}}

{{/* A row for n mentions with one code, on a day that has been added up. */}}
{{define "summed_codes"}}
FROM
(
    SELECT version, list, filed_day, span, source, code, n
    FROM day_sums FINAL
    ARRAY JOIN `mentions.span` AS span, `mentions.source` AS source, `mentions.code` AS code, `mentions.n` AS n
)
{{template "summed" .}} '{{.By}}' {{if .HasPeriod}} AND {{template "in" "read"}}{{end}}
{{end}}

{{/* What a mention's three spare bits are set to: its column in a comparison, or else its periods. */}}
{{define "part"}}
{{if .Across}}transform({{template "side" .}}, CAST(@sides, 'Array(String)'), range(toUInt8(length(@sides))), toUInt8(0))
{{else}}{{if .Ranged}}{{template "in" "chosen"}}{{else}}1{{end}} {{if .HasWindow}} + 2 * {{template "in" "now"}} + 4 * {{template "in" "before"}}{{end}}
{{end}}
{{end}}

{{/* Each subject, with the last byte of each of its codes and how many mentions have that. */}}
{{define "tallies"}}
WITH {{if .Across}}true{{else}}bitTest(parted, 4){{end}} AS chosen
SELECT
    {{template "key" "parted"}} AS key,
    sumIf(mentions, chosen AND if(@rank = '', bitAnd(parted, 12) = 12, bitAnd(parted, 11) = if(@rank = 'positive', 9, 10))) AS weight,
    groupArray(toUInt8(parted)), groupArray(mentions), count() OVER ()
FROM
(
    SELECT code + toUInt8(16 * ({{template "part" .}})) AS parted, count() AS mentions {{template "coded" .}} GROUP BY parted
    {{if .SumsMentions}}
    UNION ALL
    SELECT code + toUInt8(16 * ({{template "part" .}})) AS parted, sum(n) {{template "summed_codes" .}} GROUP BY parted
    {{end}}
)
GROUP BY key
HAVING max(chosen) AND key NOT IN CAST(@left_out_keys, 'Array(UInt64)')
ORDER BY weight DESC, key
LIMIT @limit
{{end}}

{{define "trend"}}
SELECT ifNull(toString(day), ''), ifNull(toString(last_day), ''), groupArray(ending), groupArray(mentions)
FROM
(
    SELECT *, {{template "day_and_last_day"}}
    FROM
    (
        SELECT filed_day, span, toUInt8(code) AS ending, count() AS mentions
        {{template "coded" .}} AND {{template "key" "code"}} = @subject_key
        GROUP BY filed_day, span, ending
        {{if .SumsMentions}}
        UNION ALL
        SELECT filed_day, span, toUInt8(code), toUInt64(n) {{template "summed_codes" .}} AND {{template "key" "code"}} = @subject_key
        {{end}}
    )
)
GROUP BY day, last_day
{{end}}

{{/* It stops once it has met each key. Any row that has a key tells its name, also one that was replaced. */}}
{{define "names"}}
SELECT DISTINCT {{template "key" "code"}} AS key, toString(name)
FROM (SELECT * FROM {{if .Live}}ranked_rows{{else}}review_figures{{end}} WHERE {{template "filters" .}})
ARRAY JOIN {{.StoredCodes}} AS code, {{.SubjectColumn}} AS name
WHERE key IN CAST(@keys, 'Array(UInt64)')
LIMIT @limit
SETTINGS max_block_size = 8192
{{end}}
