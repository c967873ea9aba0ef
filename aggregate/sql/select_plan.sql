SELECT {{template "place"}}, earlier_day, earlier_since, needs_words, news
FROM pass_reviews
WHERE version = @version AND sequence = @sequence AND entry = @entry
