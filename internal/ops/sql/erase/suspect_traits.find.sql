SELECT DISTINCT id, id AS row_key FROM suspect_traits WHERE topic = @topic AND has(@ids, id) AND NOT gone
