SELECT DISTINCT id, id AS row_key FROM sentence_corrections WHERE topic = @topic AND has(@ids, id)
