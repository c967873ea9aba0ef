-- The groups of each review in two versions. Of very many reviews, a sample will do.
WITH (SELECT 1 + intDiv(count(), 500000) FROM finding_groups WHERE version = @version) AS one_in
SELECT theirs.finding_keys, theirs.group_ids, ours.finding_keys, ours.group_ids
FROM (SELECT * FROM finding_groups FINAL WHERE version = @other AND sipHash64(id) % one_in = 0) AS theirs
JOIN (SELECT * FROM finding_groups FINAL WHERE version = @version AND sipHash64(id) % one_in = 0) AS ours
    ON ours.topic = theirs.topic AND ours.id = theirs.id
