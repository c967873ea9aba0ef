package store_test

import (
	"slices"
	"strings"
	"testing"

	"opine/internal/store"
	"opine/internal/testenv"
)

func TestTheSameBlockIsStoredTwiceWhereATableWouldDropIt(t *testing.T) {
	db, _ := servers.Migrated(t)
	// A replicated table has such a window by default.
	testenv.Check(t, db.Exec(t.Context(), "CREATE TABLE twice (n UInt8) ENGINE = MergeTree ORDER BY n "+
		"SETTINGS non_replicated_deduplication_window = 100"))
	for range 2 {
		testenv.Check(t, db.Insert(t.Context(), "INSERT INTO twice (n)", [][]any{{uint8(1)}}))
		testenv.Check(t, db.Exec(t.Context(), "INSERT INTO twice VALUES (2)"))
		testenv.Check(t, db.Exec(t.Context(), "INSERT INTO twice SELECT 3 ORDER BY ALL"))
	}
	if got := testenv.Lines(t, db, "SELECT n FROM twice"); !slices.Equal(got, strings.Fields("1 1 2 2 3 3")) {
		t.Errorf("got %v", got)
	}
}

func TestEveryViewCanBeReadWithoutOpinesSettings(t *testing.T) {
	db, _ := servers.Migrated(t)
	for _, view := range testenv.Lines(t, db, "SELECT name FROM system.tables "+
		"WHERE database = currentDatabase() AND engine = 'View' AND empty(parameterized_view_parameters)") {
		err := db.Exec(t.Context(), "SELECT * FROM "+view+" SETTINGS optimize_functions_to_subcolumns = 1")
		if err != nil {
			t.Errorf("%s: %.300v", view, err)
		}
	}
}

// open returns another way into a database, with some options of the driver.
func open(t *testing.T, of *store.DB, options string) *store.DB {
	t.Helper()
	db, err := store.Open(store.Config{DSN: servers.ClickHouse + "/" + of.Name() + "?" + options})
	testenv.Check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// A refresh is started by one statement and awaited by another, which must reach the same replica.
func TestAServersOwnStatementsShareAConnectionAndOutlastTheReadTimeout(t *testing.T) {
	migrated, _ := servers.Migrated(t)
	db := open(t, migrated, "conn_max_lifetime=10ms&read_timeout=2s")
	testenv.Check(t, db.EachServer(t.Context(), func(server *store.DB) error {
		testenv.Check(t, server.Exec(t.Context(), "CREATE TEMPORARY TABLE of_this_connection (n UInt8)"))
		testenv.Check(t, server.Exec(t.Context(), "SELECT sleep(2.5)"))
		return server.Exec(t.Context(), "SELECT * FROM of_this_connection")
	}))
}

func TestWaitingInVainForAConnectionIsAnOutage(t *testing.T) {
	migrated, _ := servers.Migrated(t)
	db := open(t, migrated, "max_open_conns=1&dial_timeout=1s")
	held, err := db.PrepareBatch(t.Context(), "INSERT INTO erasures")
	testenv.Check(t, err)
	defer held.Close()
	if err := db.Exec(t.Context(), "SELECT 1"); !store.Outage(err) {
		t.Errorf("got %v", err)
	}
}

func TestADatabaseThatCannotKeepTheTablesIsRefusedBeforeAnyMigration(t *testing.T) {
	db, _ := servers.Database(t)
	server, err := db.Server()
	testenv.Check(t, err)
	defer server.Close()
	testenv.Check(t, server.Exec(t.Context(), "CREATE DATABASE "+db.Name()+" ENGINE = Memory"))
	if applied, err := db.Migrate(t.Context()); err == nil || len(applied) > 0 ||
		!strings.Contains(err.Error(), "engine Memory") {
		t.Errorf("applied %v: %v", applied, err)
	}
}
