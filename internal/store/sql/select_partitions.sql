SELECT groupUniqArray(toString(%[2]s)) FROM %[1]s WHERE %[2]s IN @wanted
