SELECT topic, id FROM erasures WHERE (topic, id) IN (SELECT topic, id FROM wanted)
