INSERT INTO suspect_places (version, topic, id, day, scope)
