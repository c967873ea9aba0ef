INSERT INTO version_pins (version, number, pins)
