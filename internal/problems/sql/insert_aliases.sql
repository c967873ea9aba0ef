INSERT INTO problem_aliases (version, id, group_id, whole)
