SELECT count() FROM dead_letters FINAL WHERE version = @version AND NOT resolved
