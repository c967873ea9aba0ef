-- A day must have been left alone for some time, and a second more for each 1,000 of its reviews. So adding
-- up takes a small share of the time, however large a day is. A sweep's days are added up at once.
SELECT groupArray(toString(filed_day))
FROM
(
    SELECT filed_day
    FROM day_states
    WHERE version = @version AND changed <= @stamp AND (summed < changed OR floor != @floor)
        AND (@at_once OR changed + @quiet + reviews / 1000 < toUnixTimestamp(now()))
    ORDER BY filed_day DESC
    LIMIT @most
)
