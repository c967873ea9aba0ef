INSERT INTO version_log (sequence, action, version, bundle) VALUES (1, 'register', @version, @bundle)
