INSERT INTO follower_places (version, name, sequence)
