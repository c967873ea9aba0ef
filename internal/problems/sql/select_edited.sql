SELECT arrayJoin(part_ids) FROM problem_list WHERE version = @version AND edited
