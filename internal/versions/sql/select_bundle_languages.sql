SELECT JSONExtract(
    arrayStringConcat(arraySort((data, chunk) -> chunk, groupArray(data), groupArray(chunk))), 'languages', 'Array(String)')
FROM bundle_chunks FINAL
WHERE bundle = @bundle AND file = 'manifest.json'
