SELECT * FROM figure_states WHERE version = @version ORDER BY sequence DESC LIMIT 1
