INSERT INTO problem_labels (version, group_id, topic, review_id, words, style, vector)
