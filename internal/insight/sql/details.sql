-- One pass gives a subject's phrases, products and members.
SELECT
    part.1 AS list, part.2 AS name,
    uniqExact(review) AS reviews, uniqExactIf(review, sentiment = 'positive'),
    uniqExactIf(review, sentiment = 'neutral'), uniqExactIf(review, sentiment = 'negative'), count()
FROM
(
    SELECT cityHash64(topic, id) AS review, product, sentiment, member, opinion
    FROM (SELECT * FROM {{template "rows" .}} WHERE has(subjects, @subject))
    ARRAY JOIN
        arrayFilter((x, s) -> s = @subject, sentiments, subjects) AS sentiment,
        arrayFilter((x, s) -> s = @subject, members, subjects) AS member,
        arrayFilter((x, s) -> s = @subject, opinions, subjects) AS opinion
)
ARRAY JOIN [('opinion', opinion), ('product', product), ('member', member)] AS part
WHERE name != ''
GROUP BY list, name
ORDER BY reviews DESC, name
LIMIT @limit BY list
