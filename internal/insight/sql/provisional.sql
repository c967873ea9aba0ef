-- Whether over a fiftieth of the reviews wait for the step that groups them, or for the figures to show its work.
-- A steady stream always has a few waiting. Until that step has saved a place, there are no problems to count.
WITH (
    SELECT (count(), argMax(sequence, at), argMax(in_history, at))
    FROM follower_places
    WHERE version = @version AND name = 'problems'
) AS place
SELECT toBool(ifNull(place.1 > 0 AND (place.3 OR 50 * (
    (SELECT count() FROM pass_reviews WHERE version = @version AND sequence > place.2 AND news)
    + (SELECT sum(reviews) FROM review_changes FINAL WHERE version = @version AND NOT done)
) > (SELECT count() FROM review_places WHERE version = @version)), false))
