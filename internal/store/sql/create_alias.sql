CREATE VIEW IF NOT EXISTS $name AS SELECT * FROM `$database`.$name
