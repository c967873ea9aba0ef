-- The copies that no longer count give way to blanks, so that a deleted review's words do not stay.
INSERT INTO suspect_figures (version, filed_day, topic, id, until, written)
SELECT version, filed_day, topic, id, until, @stamp
FROM suspect_figures FINAL
WHERE version = @version AND filed_day IN @days AND written < @stamp AND (suspect_group != '' OR excluded)
