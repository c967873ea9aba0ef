INSERT INTO bundle_chunks (bundle, file, chunk, sha256, data)
