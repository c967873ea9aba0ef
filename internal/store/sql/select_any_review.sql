SELECT true FROM review_rows FINAL WHERE version = @version AND NOT deleted LIMIT 1
