SELECT topic, id, likeness FROM erasures WHERE (topic, id) IN (SELECT topic, id FROM wanted)
