SELECT sequence, entry, at, toString(action), version, bundle, model, source, reading, objection FROM version_history ORDER BY sequence
