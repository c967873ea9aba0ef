-- The older of the two roll-ups that a summary reads, or NULL while both are empty.
SELECT minOrNull(refreshed_at)
FROM
(
    (SELECT refreshed_at FROM coverage_daily LIMIT 1)
    UNION ALL
    (SELECT refreshed_at FROM product_aspect_monthly LIMIT 1)
)
