{{template "winners"}}
WHERE version = @version AND {{template "after"}}
ORDER BY version, topic, id
LIMIT @most
