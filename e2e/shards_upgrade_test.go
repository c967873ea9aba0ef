package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"opine/internal/store"
	"opine/internal/testenv"
)

// grantsSinceFirstRelease are those of the manual that release 0.1.0 did not ask for.
const grantsSinceFirstRelease = "ALTER ADD COLUMN, ALTER MODIFY COLUMN, ALTER ADD INDEX, ALTER MATERIALIZE INDEX"

// expectUpgrade spreads a release's sample over the shards, in that release's tables, and opens it with
// this program. It leaves the shards without a database.
func (c shards) expectUpgrade(t *testing.T, folder string) {
	sample, stop := onReleasedFolder(t, folder)
	defer stop()
	db, err := store.Open(store.Config{DSN: c[0].DSN + "/opine", Cluster: "pair"})
	testenv.Check(t, err)
	defer db.Close()
	_, err = db.MigrateTo(t.Context(), testenv.Lines(t, sample.db, "SELECT max(name) FROM migrations")[0])
	testenv.Check(t, err)
	const tables = "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree' " +
		"AND name NOT LIKE '.%'"
	for _, table := range testenv.Lines(t, sample.db, tables+" AND name != 'migrations' AND total_rows > 0") {
		var rows string
		testenv.Check(t, sample.db.QueryRow(t.Context(),
			"SELECT arrayStringConcat(groupArray(formatRowNoNewline('Values', *)), ',') FROM "+table).Scan(&rows))
		plainly(t, c[0].URL, "opine",
			"INSERT INTO "+table+" SETTINGS distributed_foreground_insert = 1, async_insert = 0 VALUES "+rows)
	}
	if held := c.onEach(t, "SELECT count() > 0 FROM review_rows"); strings.Join(held, "") != "11" {
		t.Fatalf("the sample is not on both shards: %v", held)
	}

	if filepath.Base(folder) == "0.1.0" {
		c.as(t, sample, "first_release_admin", 0).start(t, "migrate").exits(t, 1).
			says(t, "Try: GRANT ALTER ADD COLUMN", " ON `opine_shard`.* TO first_release_admin")
	}
	// Workers that start together migrate together.
	racer := c.as(t, sample, "opine_admin", 1).start(t, "migrate")
	c.as(t, sample, "opine_admin", 0).run(t, "migrate")
	racer.exits(t, 0)
	c.as(t, sample, "opine_worker", 1).expectReleasedSample(t, folder)

	testenv.Check(t, db.Drop(t.Context()))
	for _, d := range c {
		if left := testenv.Lines(t, d.db, "SELECT name FROM system.databases WHERE name LIKE 'opine%'"); len(left) > 0 {
			t.Errorf("after a drop, a server still has %v", left)
		}
	}
}
