SELECT DISTINCT owner, owner AS row_key FROM import_journal WHERE topic = @topic AND has(@ids, owner) AND content != ''
