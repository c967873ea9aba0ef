SELECT groupArrayIf(cityHash64(topic, id), {{template "in" "now"}}), groupArrayIf(cityHash64(topic, id), {{template "in" "before"}})
FROM {{template "figures" .}}
    AND arrayExists(code -> {{template "key" "code"}} = @subject_key AND {{template "complains" "code"}}, {{.Codes}})
