package store_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/store"
	"opine/internal/testenv"
)

func TestTheListOfTablesIsWhatTheMigrationsMake(t *testing.T) {
	db, _ := servers.Migrated(t)
	const tables = "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine != 'View' AND "
	for condition, listed := range map[string]func(store.Table) bool{
		"true":                               func(store.Table) bool { return true },
		"match(partition_key, '^.?version')": func(table store.Table) bool { return table.PerVersion },
		"engine = 'MaterializedView'":        func(table store.Table) bool { return table.Marker },
	} {
		made := testenv.Lines(t, db, tables+condition)
		if diff := cmp.Diff(made, slices.Sorted(slices.Values(store.TableNames(listed)))); diff != "" {
			t.Errorf("tables where %s (-made +listed):\n%s\nTry: mend internal/store/tables.go", condition, diff)
		}
	}
}
