-- The subject at place i has bit 2i for a complaint and the next for praise. All others share a place.
SELECT
    arrayReduce('groupBitOr', arrayMap(
        (subject, sentiment) -> bitShiftLeft(
            toUInt64(sentiment != 'neutral'),
            2 * transform(subject, CAST(@named, 'Array(String)'), range(toUInt64(length(@named))), toUInt64(length(@named))) + (sentiment = 'positive')),
        subjects, sentiments)) AS features,
    {{if .HasPeriod}}toBool(ifNull({{template "in" "now"}}, false)){{else}}true{{end}} AS recent,
    toFloat64(count()), sum(assumeNotNull(stars)), sum(assumeNotNull(stars * stars))
FROM {{template "rows" .}}
WHERE stars IS NOT NULL {{if .HasPeriod}} AND ({{template "in" "now"}} OR {{template "in" "before"}}){{end}}
GROUP BY features, recent
