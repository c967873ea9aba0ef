-- Groups are kept by their complaints on both sides together, so the choice favours none that changed.
SELECT id, sumIf(complaints, day < toDate32(@day)) AS before, sumIf(complaints, day >= toDate32(@day)) AS after
FROM
(
    SELECT day, `by_group.id` AS ids, `by_group.complaints` AS counts
    FROM product_days FINAL
    WHERE version = @version AND product = @product AND day >= toDate32(@from) AND last_day <= toDate32(@to)
        AND (@by_month OR day = last_day)
)
ARRAY JOIN ids AS id, counts AS complaints
GROUP BY id
ORDER BY before + after DESC, id
LIMIT 1000
