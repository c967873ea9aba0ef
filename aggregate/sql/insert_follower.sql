INSERT INTO follower_places (version, name, sequence, in_history, topic, id)
