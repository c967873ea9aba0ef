INSERT INTO version_log (sequence, entry, action, version, bundle, model, source, reading, objection)
