SELECT count(), max(stored_at) FROM import_journal WHERE version = @version AND precedence < 2
