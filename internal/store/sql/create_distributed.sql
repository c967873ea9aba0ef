-- It holds no rows, and takes the columns that the shards have now. AS would also copy one shard's constraint.
CREATE OR REPLACE TABLE $name ENGINE = Distributed('$cluster', '$shard', '$name', $key)
