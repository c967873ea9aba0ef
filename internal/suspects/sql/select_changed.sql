-- A review counts as read if a finding has a category: a model without categories misses most facts.
SELECT
    topic, id, product, source, toInt32(day), toInt32(last_day), received_at, ifNull(stars, 0), text,
    toBool(arrayExists(c -> c != '', `findings.category`)),
    toBool(has(`findings.sentiment`, 'negative')),
    toBool(arrayExists(
        (s, c, k) -> s = 'negative' AND c NOT IN ('', 'overall', 'loyalty', 'other') AND (c, k) != ('honesty', 'opinion'),
        `findings.sentiment`, `findings.category`, `findings.kind`))
FROM corrected_rows
WHERE version = @version AND (topic, id) IN (SELECT topic, id FROM changed)
    AND stored_at >= fromUnixTimestamp64Milli(@stored_since) AND status != 'failed'
