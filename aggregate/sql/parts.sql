{{/* The reviews of the table changed, among the parts that were stored late enough to hold their winning rows. */}}
{{define "changed"}}
version = @version AND (topic, id) IN (SELECT topic, id FROM changed)
    AND stored_at >= fromUnixTimestamp64Milli(@stored_since)
{{end}}

{{define "after"}}(topic > @topic OR topic = @topic AND id > @id){{end}}

{{define "text_hash"}}toUInt32(cityHash64(text)){{end}}

{{/* The columns of review_places, in the order of place.values. */}}
{{define "place"}}topic, id, text_number, text_hash, day, gone, stored_at, since{{end}}

{{/* Where rows of winning_rows belong. */}}
{{define "winners"}}
SELECT topic, id, text_hash, filed AS day, deleted AS gone, stored_at
FROM
(
    SELECT
        version, topic, id, deleted, stored_at, {{template "text_hash"}} AS text_hash,
        toInt32(ifNull(day, toDate32('1900-01-01'))) AS filed
    FROM winning_rows
)
{{end}}

{{/* The reviews that count on some days, in one state. */}}
{{define "of_days"}}
(
    SELECT * FROM review_figures FINAL
    WHERE version = @version AND filed_day IN @days AND since <= @stamp AND until > @stamp AND written >= @floor
        AND NOT excluded
    SETTINGS do_not_merge_across_partitions_select_final = 1, use_skip_indexes_if_final = 0
)
{{end}}
