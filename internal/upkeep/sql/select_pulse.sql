-- A number that changes whenever a step may have work: a review or an edit is stored, a pass of the figures ends,
-- suspects are flagged, or a version or a setting changes.
SELECT cityHash64(toString((
    (SELECT (count(), max(at)) FROM review_changes),
    (SELECT (count(), max(stored_at)) FROM checkpoints),
    (SELECT sum(sequence) FROM figure_states),
    (SELECT count() FROM edit_log),
    (SELECT count() FROM theme_sets),
    (SELECT count() FROM suspect_marks),
    (SELECT count() FROM version_log),
    (SELECT max(at) FROM database_settings)
)))
