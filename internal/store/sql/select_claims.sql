SELECT ranges.topic, ranges.first, ranges.last
FROM claims FINAL
ARRAY JOIN ranges
WHERE version = @version AND owner != toUUID(@owner) AND until > now64(3)
