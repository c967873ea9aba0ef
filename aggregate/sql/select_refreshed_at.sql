SELECT minOrNull(refreshed_at)
FROM figure_progress
WHERE version = (SELECT any(version) FROM active_version) AND filled AND floor > 0
