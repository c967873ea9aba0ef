SELECT mark, recount, news, reviews
FROM review_changes FINAL
WHERE version = @version AND NOT done
ORDER BY at
LIMIT @most
