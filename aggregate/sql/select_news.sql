SELECT {{template "place"}}, earlier_day, earlier_since, sequence
FROM pass_reviews
WHERE version = @version AND sequence BETWEEN @first AND @last AND (sequence > @first OR {{template "after"}}) AND news
    AND entry IN
    (
        SELECT entry
        FROM figure_passes
        WHERE version = @version AND sequence BETWEEN @first AND @last
        ORDER BY _block_number, at, entry
        LIMIT 1 BY sequence
    )
ORDER BY version, sequence, topic, id
LIMIT @most
