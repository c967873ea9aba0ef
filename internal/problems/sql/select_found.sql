SELECT id, request, category, group_ids, ids, whole_ids FROM found_problems WHERE version = @version ORDER BY id
