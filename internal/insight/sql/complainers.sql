SELECT groupArrayIf(review, recent), groupArrayIf(review, earlier)
FROM
(
    SELECT
        cityHash64(topic, id) AS review,
        ifNull({{template "in" "now"}}, false) AS recent, ifNull({{template "in" "before"}}, false) AS earlier
    FROM {{template "rows" .}}
    WHERE arrayExists((subject, sentiment) -> subject = @subject AND sentiment = 'negative', subjects, sentiments)
)
