SELECT id, topic, file, at, report, reported_at FROM imports FINAL ORDER BY at DESC, id
