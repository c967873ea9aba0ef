INSERT INTO erasures (topic, id) SELECT @topic, arrayJoin(@ids)
