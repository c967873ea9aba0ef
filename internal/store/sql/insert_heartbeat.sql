INSERT INTO heartbeats (worker, host, topics, stored_per_second, blocked, stopped)
