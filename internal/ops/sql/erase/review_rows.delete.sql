ALTER TABLE review_rows DELETE WHERE topic = @topic AND has(@row_keys, id) AND NOT erased SETTINGS mutations_sync = 2
