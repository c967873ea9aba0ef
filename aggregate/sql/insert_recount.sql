INSERT INTO review_changes (version, recount) SELECT version, true FROM kept_versions
