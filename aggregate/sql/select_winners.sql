{{template "winners"}}
WHERE {{template "changed"}}
