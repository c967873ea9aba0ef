SELECT mapFromArrays(groupArray(name), groupArray(extract(create_table_query, ' REFRESH (.*?) \\(')))
FROM system.tables
WHERE database = currentDatabase() AND engine = 'MaterializedView' AND match(name, '^\\w+_rollup$')
