SELECT worker, host, topics, stored_per_second, blocked
FROM heartbeats FINAL
WHERE NOT stopped AND at > subtractSeconds(now64(6), @seconds)
ORDER BY host, worker
