INSERT INTO day_changes (version, day, stamp)
