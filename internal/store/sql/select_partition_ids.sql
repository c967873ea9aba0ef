SELECT groupUniqArray(_partition_id) FROM %s WHERE %s = @value
