-- Other processes' leases that still run, and how many of those have a lower id.
SELECT count(), countIf(holder < toUUID(@holder))
FROM problem_leases FINAL
WHERE version = @version AND holder != toUUID(@holder) AND addSeconds(at, seconds) > now64(9)
