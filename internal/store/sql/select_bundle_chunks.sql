SELECT file, chunk, sha256, data FROM bundle_chunks FINAL WHERE bundle = @bundle ORDER BY file, chunk
SETTINGS max_block_size = 4
