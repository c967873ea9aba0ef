-- Reviews of 20 products in the @days days before 2026. Each has ten words out of 5,000, and one in ten wants a refund.
INSERT INTO review_rows
(
    version, topic, id, kafka_topic, status, product, rating, rating_max, time, time_precision, received_at, text,
    `sentences.start`, `sentences.end`
)
WITH
    intHash64(number) AS r,
    toDateTime64('2026-01-01', 3, 'UTC') - 1 - r % (@days * 86400) AS written,
    arrayMap(i -> concat('word', toString(toUInt32(exp(intHash64(r + i) % 85000 / 10000)))), range(10)) AS words
SELECT
    @version, 'reviews', hex(intHash64(r)), 'reviews', 'scored', concat('product ', toString(intHash32(r) % 20)),
    1 + intHash32(r + 1) % 5, 5, written, 'instant', written,
    concat(arrayStringConcat(words, ' '), if(number % 10 = 0, ', and I want a refund', '')) AS text,
    [0], [toUInt32(length(text))]
FROM numbers(@first, @count)
