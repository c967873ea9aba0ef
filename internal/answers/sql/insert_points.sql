INSERT INTO review_urgency (version, topic, id, written, points)
