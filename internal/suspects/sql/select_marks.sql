-- The oldest marks that are waiting, until they name @most days.
SELECT mark, days, scopes, reviews
FROM suspect_marks
WHERE version = @version AND NOT done AND mark IN
(
    SELECT mark
    FROM
    (
        SELECT mark, sum(size) OVER (ORDER BY at, mark) - size AS before
        FROM suspect_marks FINAL
        WHERE version = @version AND NOT done
    )
    WHERE before < @most
)
