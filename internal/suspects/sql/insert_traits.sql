INSERT INTO suspect_traits
    (version, day, scope, topic, id, written, gone, last_day, stars, read, complains, specific, words, traits)
