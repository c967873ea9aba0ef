package store

import "slices"

// Table is what erasing, dropping a version and sharding must know of one table.
type Table struct {
	Name string
	// HoldsWords is set if a row keeps what one customer wrote, so that opine erase must clear it.
	HoldsWords bool
	// PerVersion is set if the table is partitioned by version, and a dropped version's partitions go.
	PerVersion bool
	// ShardKey is the expression that picks a row's shard. A table without one is whole on the first shard.
	ShardKey string
	// Marker is set for a materialised view that marks the reviews of each insert. It holds no rows.
	Marker bool
}

// Tables lists every table. A test fails if a migration makes one that is not here.
func Tables() []Table {
	return []Table{
		// Checkpoints come first, so that an interrupted drop leaves none that claims rows which are gone.
		{Name: "checkpoints", PerVersion: true},
		// All rows of one review must meet on one shard, where FINAL picks the latest.
		{Name: "review_rows", HoldsWords: true, PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "dead_letters", HoldsWords: true, PerVersion: true},
		{Name: "import_journal", HoldsWords: true, PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "undo_marks", PerVersion: true},
		{Name: "topic_ids", PerVersion: true},
		{Name: "incidents", PerVersion: true},
		{Name: "attempts", PerVersion: true},
		{Name: "claims", PerVersion: true},
		{Name: "version_pins", PerVersion: true},
		{Name: "problem_groups", PerVersion: true},
		{Name: "problem_labels", HoldsWords: true, PerVersion: true},
		{Name: "problem_aliases", PerVersion: true},
		{Name: "problem_leases", PerVersion: true},
		{Name: "product_turns", PerVersion: true},
		{Name: "day_products", PerVersion: true},
		{Name: "product_days", PerVersion: true},

		// What is joined to a review's row lies on the same shard.
		{Name: "finding_groups", PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "review_trust", ShardKey: "cityHash64(id)"},
		{Name: "sentence_corrections", HoldsWords: true, ShardKey: "cityHash64(id)"},

		{Name: "figure_states", PerVersion: true},
		{Name: "figure_passes", PerVersion: true},
		{Name: "pass_reviews", PerVersion: true},
		{Name: "day_changes", PerVersion: true},
		{Name: "day_sums", PerVersion: true},
		{Name: "follower_places", PerVersion: true},
		{Name: "review_changes", PerVersion: true, ShardKey: "shard_key"},
		{Name: "review_figures", HoldsWords: true, PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "review_words", HoldsWords: true, PerVersion: true, ShardKey: "text_number"},
		{Name: "review_places", PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "finding_groups_marker", Marker: true},
		{Name: "review_rows_marker", Marker: true},
		{Name: "review_trust_marker", Marker: true},
		{Name: "sentence_corrections_marker", Marker: true},

		{Name: "review_urgency", PerVersion: true, ShardKey: "review"},
		{Name: "standing_sums", PerVersion: true},
		{Name: "suspect_figures", HoldsWords: true, PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "suspect_marks", PerVersion: true},
		{Name: "suspect_traits", HoldsWords: true, PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "suspect_places", PerVersion: true, ShardKey: "cityHash64(id)"},
		{Name: "suspect_days", HoldsWords: true, PerVersion: true},
		{Name: "suspect_scopes", PerVersion: true},

		{Name: "alert_episodes"},
		{Name: "bundle_chunks"},
		{Name: "database_settings"},
		{Name: "edit_log", HoldsWords: true},
		{Name: "erasures"},
		{Name: "heartbeats"},
		{Name: "imports"},
		{Name: "migrations"},
		{Name: "output_checkpoints"},
		{Name: "theme_sets"},
		{Name: "version_log"},
	}
}

// TableNames returns the names of the tables that pass a test, in the order of [Tables].
func TableNames(wanted func(Table) bool) []string {
	var names []string
	for _, table := range Tables() {
		if wanted(table) {
			names = append(names, table.Name)
		}
	}
	return names
}

// shardKey returns that of a table. It is empty for one that is not sharded, and for a view.
func shardKey(name string) string {
	tables := Tables()
	i := slices.IndexFunc(tables, func(table Table) bool { return table.Name == name })
	if i < 0 {
		return ""
	}
	return tables[i].ShardKey
}
