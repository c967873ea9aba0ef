SELECT DISTINCT review_id, review_id AS row_key FROM problem_labels WHERE topic = @topic AND has(@ids, review_id)
