ALTER TABLE suspect_days DELETE WHERE has(@row_keys, concat(version, ' ', scope, ' ', day, ' ', written))
SETTINGS mutations_sync = 2
