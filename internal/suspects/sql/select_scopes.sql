-- The columns are those of scopeColumns.
SELECT %s FROM suspect_scopes FINAL WHERE version = @version AND has(CAST(@scopes, 'Array(UInt64)'), scope)
