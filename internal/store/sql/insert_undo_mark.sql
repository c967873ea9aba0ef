INSERT INTO undo_marks (version, outputs, mark)
