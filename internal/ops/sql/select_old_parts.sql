SELECT groupArray(concat(table, '/', name))
FROM system.parts
WHERE database = currentDatabase() AND table IN ('review_rows', 'dead_letters') AND NOT active
