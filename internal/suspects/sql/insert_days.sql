INSERT INTO suspect_days (version, scope, season, day, written, last_day, checksum, totals, traits, trait_reviews)
