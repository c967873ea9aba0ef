-- Erasing deletes labels and inserts none, so they are counted too.
SELECT toString(cityHash64(
    assumeNotNull((SELECT max(at) FROM problem_groups WHERE version = @version)),
    assumeNotNull((SELECT max(at) FROM problem_aliases WHERE version = @version)),
    assumeNotNull((SELECT groupBitXor(cityHash64(group_id, at)) FROM problem_labels FINAL WHERE version = @version)),
    assumeNotNull((SELECT max(sequence) FROM edit_log WHERE area = 'problems'))))
