SELECT id, name, category, request, hidden, renamed, edited, group_ids, ids, part_ids, part_names, findings, vagueness
FROM problem_list
WHERE version = @version
ORDER BY findings DESC, id
