-- A model gives every finding a category or none, so a few of its own findings tell.
-- Until it has found something, it is taken to give them.
SELECT toBool(count() = 0 OR countIf(arrayExists(c -> c != '', categories)) > 0)
FROM (SELECT `findings.category` AS categories FROM review_rows WHERE version = @version AND notEmpty(categories) LIMIT 1000)
SETTINGS max_threads = 1, max_block_size = 1000
