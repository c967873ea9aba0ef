{{/*
    The chosen reviews, with mentioned.*: their themed.*, and then their findings in themes' problems.
    For each layer, places has an element for each finding, which is 0 unless the finding is such a mention.
*/}}
{{define "with_theme_problems"}}
(
    WITH
        arrayConcat({{range $i := .ProblemLayers}}{{if $i}}, {{end}}arrayMap(
            g -> transform(g, CAST(@layer_groups{{$i}}, 'Array(UInt64)'), CAST(@layer_places{{$i}}, 'Array(UInt32)'), toUInt32(0)),
            findings.group){{end}}) AS any_places,
        {{if .LimitsProblems}}
            arrayMap(
                p -> if(p > 0 AND (@place_everywhere[p] OR concat(@place_themes[p], '\n', product) IN @theme_products), p, 0),
                any_places)
        {{else}}any_places{{end}} AS finding_places,
        arrayFilter(p -> p > 0, finding_places) AS places,
        {{if .Confidence}}arrayMap(c -> c >= @confidence, `mentioned.confidence`) AS sure,{{end}}
        arrayEnumerateUniq(`mentioned.theme`{{if .Confidence}}, sure{{end}}) AS nth_of_theme,
        arrayEnumerateUniq(`mentioned.theme`, `mentioned.sentiment`{{if .Confidence}}, sure{{end}}) AS nth_of_sentiment
    SELECT
        *,
        arrayConcat(themed.theme, arrayMap(p -> @place_themes[p], places)) AS `mentioned.theme`,
        arrayConcat(themed.member, arrayMap(p -> @place_members[p], places)) AS `mentioned.member`,
        {{.WithProblemFindings "sentiment" "sentiment"}},
        {{.WithProblemFindings "confidence" "confidence"}},
        {{.WithProblemFindings "opinion" "lower_phrase"}},
        {{if .Live}}
            {{.WithProblemFindings "sentence" "sentence"}},
            {{.WithProblemFindings "aspect_start" "aspect_start"}}, {{.WithProblemFindings "aspect_end" "aspect_end"}},
            {{.WithProblemFindings "opinion_start" "phrase_start"}}, {{.WithProblemFindings "opinion_end" "phrase_end"}},
        {{end}}
        arrayMap((a, b) -> 1 + (a = 1) + (b = 1), nth_of_theme, nth_of_sentiment) AS `mentioned.theme_rank`,
        arrayMap(
            (code, rank) -> code + 4 * rank,
            arrayConcat(
                arrayMap(code -> bitAnd(code, bitNot(toUInt64(12))), themed.code),
                arrayMap(p -> CAST(@place_codes, 'Array(UInt64)')[p], places)),
            `mentioned.theme_rank`) AS `mentioned.code`
    FROM {{template "stored_figures" .}}
)
{{end}}
