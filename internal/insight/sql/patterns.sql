-- A mention of a named subject has the feature of its code, and any other has that of the code's last byte.
SELECT
    arrayReduce('groupBitOr', arrayMap(
        code -> transform(
            code, CAST(@codes, 'Array(UInt64)'), CAST(@code_features, 'Array(UInt64)'),
            CAST(@ending_features, 'Array(UInt64)')[toUInt8(code) + 1]),
        {{.Codes}})) AS features,
    {{if .HasPeriod}}toBool({{template "in" "now"}}){{else}}true{{end}} AS recent,
    toFloat64(count()), sum(assumeNotNull(stars)), sum(assumeNotNull(stars) * assumeNotNull(stars))
FROM {{template "figures" .}}
    AND stars IS NOT NULL {{if .HasPeriod}} AND ({{template "in" "now"}} OR {{template "in" "before"}}){{end}}
GROUP BY features{{if .HasPeriod}}, recent{{end}}
