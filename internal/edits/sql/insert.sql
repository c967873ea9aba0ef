INSERT INTO edit_log (sequence, id, author, area, action, target, reviews, topic, review_id, detail, lasting, refers_to)
