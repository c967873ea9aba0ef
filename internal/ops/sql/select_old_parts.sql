SELECT groupArray(concat(table, '/', name))
FROM system.parts
WHERE database = currentDatabase() AND table IN @tables AND NOT active
