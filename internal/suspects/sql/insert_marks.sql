INSERT INTO suspect_marks (version, mark, done, size, days, scopes, reviews)
