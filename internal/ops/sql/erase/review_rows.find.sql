SELECT DISTINCT id, id AS row_key FROM review_rows WHERE topic = @topic AND has(@ids, id) AND NOT erased
