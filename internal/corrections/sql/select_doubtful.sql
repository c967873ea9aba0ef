-- Among the latest reviews, some for each reason to doubt the model. Short ones come first, since they are quick to
-- check. Otherwise the order is random, but stays.
SELECT topic, id, reason
FROM
(
    SELECT
        topic, id, sentence_count,
        multiIf(
            ifNull(stars < 2.5, false) AND NOT complaining, 'missed',
            ifNull(stars >= 4.5, false) AND complaining, 'unlikely',
            arrayExists(c -> c < @unsure, `findings.confidence`), 'unsure',
            '') AS reason
    FROM counted_figures
    WHERE version = @version AND status = 'scored' AND sentence_count > 0 AND suspect_group = ''
        AND (topic, id) NOT IN (SELECT topic, review_id FROM standing_edits WHERE area = 'corrections')
    ORDER BY filed_day DESC
    LIMIT @latest
)
WHERE reason != ''
ORDER BY sentence_count > 5, cityHash64(topic, id)
LIMIT @each BY reason
