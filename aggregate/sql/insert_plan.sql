INSERT INTO pass_reviews
({{template "place"}}, earlier_day, earlier_since, needs_words, news, version, sequence, entry, expires)
