-- The other columns are those of scopeColumns.
INSERT INTO suspect_scopes (version, %s)
