{{define "chosen_suspects"}}
SELECT groupUniqArrayIf(toString(suspect_group), suspect_group != ''), countIf(excluded) FROM {{template "flagged" .}}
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

{{define "suspect_volumes"}}
SELECT
    ifNull(toString(day), ''), ifNull(toString(last_day), ''), product,
    count(), count(stars), sum(ifNull(stars, 0)), countIf(has(all_sentiments, 'negative'))
FROM {{template "flagged" .}}
GROUP BY day, last_day, product
{{end}}

{{define "swayed_subjects"}}
WITH 1 AS mentions, of_sentiment = 1 AS reviews, of_subject = 1 AS distinct_reviews
SELECT subject, {{template "tally" "true"}}
FROM {{template "flagged" .}}
ARRAY JOIN
    subjects AS subject, sentiments AS sentiment,
    arrayEnumerateUniq(subjects) AS of_subject, arrayEnumerateUniq(subjects, sentiments) AS of_sentiment
WHERE {{if .Search.Subject}}subject = @subject{{else}}subject NOT IN @left_out{{end}}
GROUP BY subject
ORDER BY sum(distinct_reviews) DESC, subject
LIMIT @limit
{{end}}
