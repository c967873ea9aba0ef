{{/* The dot says whether there are themes, or ever were. Planning for them costs more than a small pass does. */}}
{{define "figures"}}
    day, last_day, span, time, received_at, product, source, language, stars, attributes, status, suspect_group, excluded,
    replied, replied_at, replied_precision, helpful_votes,
    text_bytes, sentence_count, sentences_with_triplet, praising, complaining,
    `findings.sentence`, `findings.aspect`, `findings.lower_phrase`, `findings.sentiment`,
    `findings.category`, `findings.confidence`, `findings.group`,
    `findings.code`, `findings.category_code`, `findings.aspect_rank`, `findings.overall_rank`, `findings.category_rank`
    {{if .}}, `themed.theme`, `themed.member`, `themed.opinion`, `themed.sentiment`, `themed.confidence`, `themed.theme_rank`, `themed.code`{{end}}
{{end}}
INSERT INTO review_figures (version, filed_day, topic, id, until, since, written, text_number, {{template "figures" .}})

-- A slot that holds no review becomes a blank. So does that of a review that was deleted since the plan.
SELECT
    @version, addDays(toDate32('1970-01-01'), slot_day), slot_topic, slot_id,
    4000000000, if(found, slot_since, 4000000000), toUInt32(@stamp), slot_text, {{template "figures" .}}
FROM slots
LEFT JOIN
(
    SELECT toString(topic) AS name, id, true AS found, {{template "figures" .}}
    FROM {{if .}}live_figures{{else}}ranked_rows{{end}}
    WHERE {{template "changed"}}
) AS live ON name = slot_topic AND id = slot_id AND found = holds

UNION ALL

-- The rows that these replace stay for a while, for pages of earlier states.
SELECT version, filed_day, topic, id, toUInt32(@stamp), since, written, text_number, {{template "figures" .}}
FROM review_figures
WHERE version = @version AND until = 4000000000 AND since >= @oldest
    AND (filed_day, topic, id, since) IN (SELECT addDays(toDate32('1970-01-01'), day), topic, id, since FROM replaced)
SETTINGS join_use_nulls = 0
