SELECT anyOrNull(comment) FROM system.tables WHERE database = currentDatabase() AND name = 'migrations'
