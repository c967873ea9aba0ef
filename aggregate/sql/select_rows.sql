-- The columns are those of Row in changed.go.
SELECT %s FROM grouped_rows WHERE {{template "changed"}}
