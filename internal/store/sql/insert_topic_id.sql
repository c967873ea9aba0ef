INSERT INTO topic_ids (version, topic, topic_id)
