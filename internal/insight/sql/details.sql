-- One pass gives a subject's phrases, products and members. For each of those a mention has two bits: whether it is
-- the review's first there, and whether it is its first with that sentiment.
{{define "firsts"}}arrayMap((a, b) -> (a = 1) + 2 * (b = 1), arrayEnumerateUniq({{.}}), arrayEnumerateUniq({{.}}, sentiments)){{end}}
WITH mentioning AS
(
    SELECT
        product,
        arrayMap(code -> toUInt8(bitAnd(code, 3)), arrayFilter((x, hit) -> hit, codes, hits)) AS sentiments,
        arrayMap(s -> true, sentiments) AS same,
        arrayFilter((x, hit) -> hit, {{.List}}.{{if eq .By "theme"}}opinion{{else}}lower_phrase{{end}}, hits) AS opinions,
        {{if or (eq .By "aspect") (eq .By "overall")}}arrayMap(s -> @subject, sentiments)
        {{else}}arrayFilter((x, hit) -> hit, {{.List}}.{{if eq .By "theme"}}member{{else}}aspect{{end}}, hits){{end}} AS members
    FROM
    (
        SELECT *, {{.Codes}} AS codes, arrayMap(code -> {{template "key" "code"}} = @subject_key, codes) AS hits
        FROM {{template "figures" .}}
    )
    WHERE has(hits, 1)
)
SELECT
    part.1 AS list, part.2 AS name,
    countIf(bitTest(part.3, 0)) AS reviews, countIf(bitTest(part.3, 1) AND sentiment = 1),
    countIf(bitTest(part.3, 1) AND sentiment = 0), countIf(bitTest(part.3, 1) AND sentiment = 2), count()
FROM
(
    SELECT sentiment, [('opinion', opinion, in_opinion), ('product', toString(product), in_product), ('member', toString(member), in_member)] AS parts
    FROM
    (
        SELECT *, {{template "firsts" "same"}} AS in_products, {{template "firsts" "opinions"}} AS in_opinions, {{template "firsts" "members"}} AS in_members
        FROM mentioning
    )
    ARRAY JOIN
        sentiments AS sentiment, opinions AS opinion, members AS member,
        in_products AS in_product, in_opinions AS in_opinion, in_members AS in_member
)
ARRAY JOIN parts AS part
WHERE name != ''
GROUP BY list, name
ORDER BY reviews DESC, name
LIMIT @limit BY list
