INSERT INTO review_urgency
(
    version, filed_day, review, written, for_words,
    product, source, language, attribute_hashes, stars, complaining, helpful_votes
)
