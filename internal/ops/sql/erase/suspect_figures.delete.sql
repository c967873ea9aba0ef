ALTER TABLE suspect_figures DELETE WHERE topic = @topic AND has(@row_keys, id) SETTINGS mutations_sync = 2
