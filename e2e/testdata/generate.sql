-- Reviews of four sentences of 64 characters, with 1.5 triplets on average, over two years.
-- There are 5 sources and 12 categories. The 20,000 aspects and 2,000 products are as uneven as words are.
-- Four sources tell of replies, and a third of their reviews have one. One review in eleven has urgent words.
-- Only the build that BenchmarkFigures compares with reads counts.*.
INSERT INTO review_rows
(
    version, topic, id, kafka_topic, status, product, source, rating, rating_max, time, time_precision, received_at, attributes, text,
    `sentences.start`, `sentences.end`, `findings.sentence`, `findings.aspect`, `findings.aspect_start`, `findings.aspect_end`,
    `findings.lower_phrase`, `findings.phrase_start`, `findings.phrase_end`,
    `findings.kind`, `findings.sentiment`, `findings.category`, `findings.confidence`,
    `counts.aspect`, `counts.sentiment`, `counts.mentions`, replied, replied_at, replied_precision, helpful_votes
)
WITH
    ['quality', 'price', 'delivery', 'staff', 'faults', 'support', 'size', 'looks', 'battery', 'refunds', 'food', 'noise'] AS categories,
    arrayStringConcat(arrayMap(i -> ['we', 'bought', 'it', 'for', 'the', 'kitchen', 'and', 'use', 'daily', 'since', 'May', 'with', 'our', 'old', 'one', 'too'][1 + intHash32(i) % 16], range(4000)), ' ') AS filler,
    arrayMap(i -> intHash64(number * 8 + i), range(8)) AS r,
    arrayMap(i -> concat('part', leftPad(toString(toUInt32(exp(r[i] % 99034 / 10000))), 5, '0')), [1, 2, 3, 4]) AS aspects,
    arrayMap(i -> if(intDiv(r[i], 99034) % 10 < 3, 'negative', 'positive'), [1, 2, 3, 4]) AS sentiments,
    range(r[5] % 4) AS opined,
    arrayConcat(opined, if(r[6] % 3 = 0, [3], [])) AS found, -- A finding in the last sentence names no aspect.
    arraySlice(aspects, 1, length(opined)) AS named,
    arraySlice(sentiments, 1, length(opined)) AS felt,
    arrayFilter((i, place) -> place = 1, arrayEnumerate(named), arrayEnumerateUniq(named, felt)) AS first_mentions,
    toDateTime64('2024-01-01', 3, 'UTC') + r[7] % (731 * 86400) AS written,
    if(r[8] % 5 = 0, NULL, intDiv(r[8], 5) % 3 = 0) AS answered
SELECT
    @version, 'reviews', hex(r[8]), 'reviews', 'scored',
    concat('product ', toString(toUInt32(exp(r[6] % 76009 / 10000)))), concat('source ', toString(r[8] % 5)),
    5 - r[6] % 2 - countEqual(felt, 'negative'), 5, written, 'instant', written, map('app', toString(r[5] % 7)),
    concat(
        if(sentiments[1] = 'negative', 'Poor ', 'Good '), aspects[1], ' ', substring(filler, 1 + r[1] % 15000, 47), '. ',
        if(sentiments[2] = 'negative', 'Poor ', 'Good '), aspects[2], ' ', substring(filler, 1 + r[2] % 15000, 47), '. ',
        if(sentiments[3] = 'negative', 'Poor ', 'Good '), aspects[3], ' ', substring(filler, 1 + r[3] % 15000, 47), '. ',
        if(sentiments[4] = 'negative', 'Poor ', 'Good '), multiIf(r[4] % 50 = 0, 'it froze,', r[4] % 199 = 0, 'my lawyer', r[4] % 11 = 0, 'no refund', 'in short,'), ' ', substring(filler, 1 + r[4] % 15000, 47), '.'),
    [0, 64, 128, 192], [63, 127, 191, 255],
    found, arrayMap(i -> if(i < 3, aspects[i + 1], ''), found),
    arrayMap(i -> if(i < 3, 64 * i + 5, 0), found), arrayMap(i -> if(i < 3, 64 * i + 14, 0), found),
    arrayMap(i -> if(sentiments[i + 1] = 'negative', 'poor', 'good'), found),
    arrayMap(i -> 64 * i, found), arrayMap(i -> 64 * i + 4, found),
    arrayMap(i -> 'opinion', found), arrayMap(i -> sentiments[i + 1], found),
    arrayMap(i -> categories[1 + cityHash64(aspects[i + 1]) % 12], found),
    arrayMap(i -> if(i < 3, 0.5 + r[i + 1] % 50 / 100, 0.8), found),
    arrayMap(i -> named[i], first_mentions), arrayMap(i -> felt[i], first_mentions),
    arrayMap(i -> arrayCount((a, s) -> a = named[i] AND s = felt[i], named, felt), first_mentions),
    answered, if(answered, written + toUInt32(exp(7 + r[2] % 8000 / 1000)), NULL), if(answered, 'instant', ''),
    intDiv(100, 1 + r[3] % 1000)
FROM numbers(@first, @count)
SETTINGS max_block_size = 8192, min_insert_block_size_rows = 500000
