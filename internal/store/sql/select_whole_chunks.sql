SELECT groupArray(concat(file, '/', chunk, '/', sha256))
FROM bundle_chunks FINAL
WHERE bundle = @bundle AND lower(hex(SHA256(data))) = sha256
SETTINGS max_block_size = 8
