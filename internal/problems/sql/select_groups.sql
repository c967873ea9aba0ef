SELECT
    id, problem, request, category, size, vague, linked_at, joined_at, names_problem, vector_sum,
    topic, review_id, words, style, vector
FROM (SELECT * FROM problem_groups FINAL WHERE version = @version AND NOT retired) AS groups
LEFT JOIN (SELECT * FROM problem_labels FINAL WHERE version = @version) AS labels ON labels.group_id = groups.id
ORDER BY id
