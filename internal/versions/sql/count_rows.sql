SELECT count() FROM review_rows FINAL WHERE version = @version
