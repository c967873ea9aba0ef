INSERT INTO problem_leases (version, holder, seconds)
