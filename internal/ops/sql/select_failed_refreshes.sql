SELECT groupArray(concat(view, ': ', if(exception = '', toString(status), left(exception, 300))))
FROM system.view_refreshes
WHERE database = currentDatabase() AND (exception != '' OR status = 'Disabled')
