-- The database's engine, and the one that its first table got. A service may replace the one that was asked for.
SELECT
    (SELECT any(engine) FROM system.databases WHERE name = currentDatabase()),
    (SELECT any(engine) FROM system.tables WHERE database = currentDatabase() AND name = 'migrations')
