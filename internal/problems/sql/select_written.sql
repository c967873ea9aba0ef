SELECT toUnixTimestamp64Nano(max(at)) FROM problem_groups WHERE version = @version
