-- A blank holds nothing but the id.
SELECT DISTINCT id, id AS row_key FROM review_figures WHERE topic = @topic AND has(@ids, id) AND since < 4000000000
