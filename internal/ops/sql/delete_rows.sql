ALTER TABLE review_rows DELETE WHERE topic = @topic AND has(@ids, id) AND NOT erased SETTINGS mutations_sync = 2
