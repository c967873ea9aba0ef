ALTER TABLE import_journal DELETE WHERE topic = @topic AND has(@row_keys, owner) AND content != '' SETTINGS mutations_sync = 2
