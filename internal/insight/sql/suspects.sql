{{define "chosen_suspects"}}
SELECT groupUniqArrayIf(toString(suspect_group), suspect_group != ''), countIf(excluded) FROM {{template "rows" .}}
{{end}}

{{define "suspect_groups"}}
SELECT
    group_id, any(product), any(source), ifNull(toString(min(day)), ''), ifNull(toString(max(day)), '') AS last,
    any(evidence), any(reason), count() AS size, countIf(excluded)
FROM suspect_members
WHERE version = @version AND group_id IN @groups
GROUP BY group_id
ORDER BY last DESC, size DESC, group_id
{{end}}

{{define "suspect_products"}}
SELECT groupUniqArray(product), groupUniqArray(ifNull(toString(day), '1900-01-01'))
FROM suspect_members
WHERE version = @version {{if .Products}} AND product IN @products{{end}}
{{end}}

{{define "swayed_products"}}
WITH suspect_group = '' AS trusted
SELECT
    product, count(), sum(rated), sum(stars_sum), countIf(trusted), sumIf(rated, trusted), sumIf(stars_sum, trusted)
FROM {{template "volume" .}}
GROUP BY product
HAVING countIf(trusted) < count()
ORDER BY product
{{end}}

{{define "swayed_subjects"}}
SELECT subject, {{template "tally" "true"}}
FROM {{template "mention_counts" .}}
WHERE {{if .Search.Subject}}subject = @subject{{else}}subject NOT IN @left_out{{end}}
GROUP BY subject
ORDER BY sum(distinct_reviews) DESC, subject
LIMIT @limit
{{end}}
