SELECT count() FROM review_rows WHERE version = @version
