SELECT toString(any(version)) FROM review_rows WHERE startsWith(version, @prefix)
