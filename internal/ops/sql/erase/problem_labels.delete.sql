ALTER TABLE problem_labels DELETE WHERE topic = @topic AND has(@row_keys, review_id) SETTINGS mutations_sync = 2
