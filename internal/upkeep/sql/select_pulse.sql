-- A number for each Input of pulse.go, in their order. None changes when parts are merged, and striking a mark off
-- does not change the first.
SELECT
    ifNull((SELECT sumDistinct(cityHash64(mark)) FROM review_changes), 0),
    ifNull((SELECT sum(sequence) FROM figure_states FINAL), 0),
    ifNull((SELECT max(sequence) FROM edit_log), 0),
    cityHash64(toString(((SELECT count() FROM theme_sets), (SELECT max(at) FROM database_settings)))),
    ifNull((SELECT sum(written) FROM suspect_scopes FINAL), 0),
    ifNull((SELECT sum(cityHash64(entry)) FROM version_log), 0)
