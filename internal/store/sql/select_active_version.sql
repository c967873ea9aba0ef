-- The log's first entry is the database's identity, since it travels with a backup.
SELECT version, bundle, model, (SELECT left(toString(any(entry)), 8) FROM version_history WHERE sequence = 1)
FROM active_version
