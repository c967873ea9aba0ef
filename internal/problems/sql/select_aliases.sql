SELECT id FROM problem_aliases WHERE version = @version
