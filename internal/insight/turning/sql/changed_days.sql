-- A review that leaves a day leaves a blank row there. A sweep retires rows without one, so all days follow it.
SELECT DISTINCT changed
FROM
(
    SELECT filed_day AS changed FROM review_figures WHERE version = @version AND written > @after
    UNION ALL
    SELECT day FROM day_products WHERE version = @version AND @after = 0
)
WHERE changed > toDate32('1900-01-01')
ORDER BY 1
