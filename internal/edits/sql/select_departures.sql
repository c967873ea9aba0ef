-- A number that changes whenever a review may have left its id: a marker is a deleted row, and an undo raises the
-- generation. A merge can change it too.
SELECT sum(cityHash64(stored_at, generation)) FROM review_rows WHERE version = @version AND (deleted OR generation > 0)
