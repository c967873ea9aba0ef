SELECT groupUniqArray(name) FROM migrations
