-- It takes its columns from the shards. AS would also copy one shard's constraint.
CREATE TABLE IF NOT EXISTS $name ENGINE = Distributed('$cluster', '$share', '$name', $key)
