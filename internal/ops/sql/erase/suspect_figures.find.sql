SELECT DISTINCT id, id AS row_key FROM suspect_figures WHERE topic = @topic AND has(@ids, id)
