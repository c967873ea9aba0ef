-- A key is a version and a text's number, with a space between.
ALTER TABLE review_words
DELETE WHERE has(arrayMap(k -> toUInt64(splitByChar(' ', k)[-1]), @row_keys), text_number)
    AND has(@row_keys, concat(version, ' ', text_number))
SETTINGS mutations_sync = 2
