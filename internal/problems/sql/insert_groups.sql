INSERT INTO problem_groups (
    version, id, problem, request, category, size, vague, linked_at, joined_at, names_problem, retired, forgotten,
    vector_sum)
