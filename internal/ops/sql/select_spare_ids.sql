-- The ids like 1001@app that were given out beside some ids, since two reviews came with one.
WITH x -> replaceRegexpOne(x, '(?s)(-[0-9]+)?(@.*)?$', '') AS stem
SELECT groupUniqArray(id)
FROM review_rows
WHERE version = @version AND topic = @topic AND position(id, '@') > 0
    AND id != concat(kafka_topic, '-', kafka_partition, '@', kafka_offset)
    AND has(arrayMap(wanted -> stem(wanted), @ids), stem(id))
