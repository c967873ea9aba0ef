-- The subject at place i has bit 2i for a complaint and the next for praise. All others share a place.
WITH range(toUInt64(length(@named))) AS places, toUInt64(length(@named)) AS others
SELECT
    {{if eq .By "aspect"}}
    arrayReduce('groupBitOr', arrayMap(
        code -> bitShiftLeft(
            toUInt64(bitAnd(code, 3) > 0),
            2 * transform(bitShiftRight(code, 8), arrayMap(s -> {{template "key" "s"}}, CAST(@named, 'Array(String)')), places, others)
                + bitAnd(code, 1)),
        {{.Confident "findings.aspect_code" ""}})) AS features,
    {{else}}
    arrayReduce('groupBitOr', arrayMap(
        (subject, sentiment) -> bitShiftLeft(
            toUInt64(sentiment != 'neutral'),
            2 * transform(subject, CAST(@named, 'Array(String)'), places, others) + (sentiment = 'positive')),
        subjects, sentiments)) AS features,
    {{end}}
    {{if .HasPeriod}}toBool(ifNull({{template "in" "now"}}, false)){{else}}true{{end}} AS recent,
    toFloat64(count()), sum(assumeNotNull(stars)), sum(assumeNotNull(stars * stars))
FROM {{template "rows" .}}
WHERE stars IS NOT NULL {{if .HasPeriod}} AND ({{template "in" "now"}} OR {{template "in" "before"}}){{end}}
GROUP BY features, recent
