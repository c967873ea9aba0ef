SELECT min(refreshed_at) FROM rollup_states
