SELECT JSONExtractInt(arrayStringConcat(arraySort((data, chunk) -> chunk, groupArray(data), groupArray(chunk))), 'format')
FROM bundle_chunks FINAL
WHERE bundle = @bundle AND file = 'manifest.json'
