SELECT toBool(
    (SELECT max(sequence) FROM edit_log WHERE area = @area) > (SELECT max(edits_revision) FROM theme_sets))
