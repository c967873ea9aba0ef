    -- A row on another shard than its review's would be counted beside the rows that it replaces.
    CONSTRAINT shards_must_keep_their_order_and_weights CHECK $key % $slots >= $from AND $key % $slots < $to,
