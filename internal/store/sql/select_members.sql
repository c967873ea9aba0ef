SELECT shard_weight, replica_num, host_name, toString(port), toBool(internal_replication)
FROM system.clusters
WHERE cluster = @cluster
ORDER BY shard_num, replica_num
