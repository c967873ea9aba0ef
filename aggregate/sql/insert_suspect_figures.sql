{{define "flagged"}}
FROM review_figures FINAL
WHERE version = @version AND since <= @stamp AND until > @stamp AND written >= @floor
    AND (suspect_group != '' OR excluded)
{{end}}
-- Most days have none, and their other columns are not read.
INSERT INTO suspect_figures
SELECT * REPLACE (toUInt32(@stamp) AS written, 4000000000 AS until)
FROM (SELECT * {{template "flagged"}} AND filed_day IN (SELECT filed_day {{template "flagged"}} AND filed_day IN @days))
SETTINGS do_not_merge_across_partitions_select_final = 1, use_skip_indexes_if_final = 0
