ALTER TABLE edit_log DELETE
WHERE has(@row_keys, toString(sequence)) OR has(@row_keys, concat(toString(sequence), ' ', toString(id)))
SETTINGS mutations_sync = 2
