SELECT outputs, mark FROM undo_marks FINAL WHERE version = @version
