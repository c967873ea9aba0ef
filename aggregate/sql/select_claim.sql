SELECT entry, reviews, marks, outcome, dateDiff('millisecond', at, now64(3)) AS age
FROM figure_passes
WHERE version = @version AND sequence = @sequence
ORDER BY _block_number, at, entry
LIMIT 1
