SELECT scope, day, last_day, checksum, totals, traits, trait_reviews
FROM suspect_days FINAL
WHERE version = @version AND (scope, season) IN (SELECT scope, season FROM wanted) AND arraySum(totals) > 0
ORDER BY scope, season, day
