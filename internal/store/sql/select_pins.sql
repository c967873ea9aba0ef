SELECT number, pins FROM version_pins WHERE version = @version ORDER BY number DESC, at, pins LIMIT 1
