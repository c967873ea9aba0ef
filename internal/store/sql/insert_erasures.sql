INSERT INTO erasures (topic, id, likeness)
