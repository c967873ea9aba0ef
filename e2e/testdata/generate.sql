-- Reviews of four sentences of 64 characters, with 1.5 triplets on average, over two years.
-- There are 5 sources. The 20,000 aspects and 2,000 products are as uneven as words are.
INSERT INTO review_rows
(
    version, topic, id, kafka_topic, status, product, source, rating, rating_max, time, time_precision, received_at, attributes, text,
    `sentences.start`, `sentences.end`, `triplets.sentence`, `triplets.aspect`, `triplets.aspect_start`, `triplets.aspect_end`,
    `triplets.opinion_start`, `triplets.opinion_end`, `triplets.sentiment`, `triplets.confidence`,
    `overall.sentence`, `overall.opinion_start`, `overall.opinion_end`, `overall.sentiment`, `overall.confidence`,
    `counts.aspect`, `counts.sentiment`, `counts.mentions`
)
WITH
    arrayStringConcat(arrayMap(i -> ['we', 'bought', 'it', 'for', 'the', 'kitchen', 'and', 'use', 'daily', 'since', 'May', 'with', 'our', 'old', 'one', 'too'][1 + intHash32(i) % 16], range(4000)), ' ') AS filler,
    arrayMap(i -> intHash64(number * 8 + i), range(8)) AS r,
    arrayMap(i -> concat('part', leftPad(toString(toUInt32(exp(r[i] % 99034 / 10000))), 5, '0')), [1, 2, 3, 4]) AS aspects,
    arrayMap(i -> if(intDiv(r[i], 99034) % 10 < 3, 'negative', 'positive'), [1, 2, 3, 4]) AS sentiments,
    range(r[5] % 4) AS opined,
    if(r[6] % 3 = 0, [3], []) AS overall,
    arraySlice(aspects, 1, length(opined)) AS named,
    arraySlice(sentiments, 1, length(opined)) AS felt,
    arrayFilter((i, place) -> place = 1, arrayEnumerate(named), arrayEnumerateUniq(named, felt)) AS firsts,
    toDateTime64('2024-01-01', 3, 'UTC') + r[7] % (731 * 86400) AS written
SELECT
    @version, 'reviews', hex(r[8]), 'reviews', 'scored',
    concat('product ', toString(toUInt32(exp(r[6] % 76009 / 10000)))), concat('source ', toString(r[8] % 5)),
    5 - r[6] % 2 - countEqual(felt, 'negative'), 5, written, 'instant', written, map('app', toString(r[5] % 7)),
    concat(
        if(sentiments[1] = 'negative', 'Poor ', 'Good '), aspects[1], ' ', substring(filler, 1 + r[1] % 15000, 47), '. ',
        if(sentiments[2] = 'negative', 'Poor ', 'Good '), aspects[2], ' ', substring(filler, 1 + r[2] % 15000, 47), '. ',
        if(sentiments[3] = 'negative', 'Poor ', 'Good '), aspects[3], ' ', substring(filler, 1 + r[3] % 15000, 47), '. ',
        if(sentiments[4] = 'negative', 'Poor ', 'Good '), if(r[4] % 50 = 0, 'it froze,', 'in short,'), ' ', substring(filler, 1 + r[4] % 15000, 47), '.'),
    [0, 64, 128, 192], [63, 127, 191, 255],
    opined, named, arrayMap(i -> 64 * i + 5, opined), arrayMap(i -> 64 * i + 14, opined),
    arrayMap(i -> 64 * i, opined), arrayMap(i -> 64 * i + 4, opined), felt, arrayMap(i -> 0.5 + r[i + 1] % 50 / 100, opined),
    overall, arrayMap(i -> 192, overall), arrayMap(i -> 196, overall), arrayMap(i -> sentiments[4], overall), arrayMap(i -> 0.8, overall),
    arrayMap(i -> named[i], firsts), arrayMap(i -> felt[i], firsts),
    arrayMap(i -> arrayCount((a, s) -> a = named[i] AND s = felt[i], named, felt), firsts)
FROM numbers(@first, @count)
SETTINGS max_block_size = 8192, min_insert_block_size_rows = 500000
