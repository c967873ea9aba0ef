SELECT argMax(topic_id, at), min(at) FROM topic_ids WHERE version = @version AND topic = @topic
