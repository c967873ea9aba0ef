INSERT INTO finding_groups (version, topic, id, finding_keys, group_ids)
