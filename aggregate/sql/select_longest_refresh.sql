-- In milliseconds. It is NULL until each roll-up has been refreshed since the server started.
SELECT if(count(last_success_duration_ms) = count(), max(last_success_duration_ms), NULL)
FROM system.view_refreshes
WHERE database = currentDatabase() AND match(view, '^\\w+_rollup$')
