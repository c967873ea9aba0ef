INSERT INTO imports (id, topic, file, at, report, reported_at)
