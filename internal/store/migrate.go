package store

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/internal/manual"
)

var (
	//go:embed sql/create_database.sql
	createDatabase string
	//go:embed sql/drop_database.sql
	dropDatabase string
	//go:embed sql/create_migrations.sql
	createMigrations string
	//go:embed sql/select_engines.sql
	selectEngines string
	//go:embed sql/select_migrations.sql
	selectMigrations string
	//go:embed sql/insert_migration.sql
	insertMigration string
	//go:embed sql/insert_time_zone.sql
	insertTimeZone string
)

// Migrate creates the database if need be, applies the migrations that it lacks, and returns
// their names. It can be interrupted, and run by many processes at once.
func (db *DB) Migrate(ctx context.Context) ([]string, error) {
	pending, err := db.pending(ctx)
	if err != nil {
		return nil, err
	}
	return db.applyAll(ctx, pending)
}

// MigrateTo is Migrate as an earlier release does it, whose last migration is the one named.
// Tests make the databases of earlier releases with it.
func (db *DB) MigrateTo(ctx context.Context, last string) ([]string, error) {
	pending, err := db.pending(ctx)
	if err != nil {
		return nil, err
	}
	return db.applyAll(ctx, slices.DeleteFunc(pending, func(m migration) bool { return m.name > last }))
}

// applyAll runs every step, even of a migration that another process has finished meanwhile. So if a slow
// process puts back an old definition of a view, it goes on to put back the new one too.
func (db *DB) applyAll(ctx context.Context, migrations []migration) (names []string, _ error) {
	if len(migrations) == 0 {
		return nil, nil
	}
	l, members, err := db.locate(ctx)
	if err != nil {
		return nil, err
	}
	grants := grantsFor(migrations)
	if err := db.EachServer(ctx, func(server *DB) error { return server.checkGrants(ctx, grants) }); err != nil {
		return nil, fmt.Errorf("migrate database %s: %w", db.Name(), err)
	}
	if err := db.create(ctx, l, members); err != nil {
		return nil, fmt.Errorf("create database %s: %w", db.Name(), err)
	}
	// An ALTER then returns only once every replica has it.
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"alter_sync": 2}))
	for _, m := range migrations {
		if err := db.apply(ctx, l, members, m); err != nil {
			return nil, fmt.Errorf("apply migration %s: %w", m.name, err)
		}
		names = append(names, m.name)
	}
	return names, nil
}

// Drop removes the database with all that it holds, from every server.
func (db *DB) Drop(ctx context.Context) error {
	l, members, err := db.locate(ctx)
	if err != nil {
		return err
	}
	if l.Cluster == "" {
		return db.execOnServer(ctx, dropDatabase)
	}
	drop := func(server *DB, _ member) error { return server.execOnServer(ctx, dropDatabase) }
	if err := db.visit(members, db.Name()+shardSuffix, drop); err != nil {
		return err
	}
	return db.visit(members, db.Name(), drop)
}

// ErrNotMigrated means that a database is missing, or lacks a migration.
var ErrNotMigrated = manual.See(manual.NotMigrated, errors.New("is not set up"))

// CheckMigrated fails unless the database has exactly this program's migrations, and its cluster is as it was.
func (db *DB) CheckMigrated(ctx context.Context) error {
	pending, err := db.pending(ctx)
	if err == nil && len(pending) > 0 {
		return fmt.Errorf("database %s %w for this release (it lacks %s)\nTry: opine migrate",
			db.Name(), ErrNotMigrated, pending[0].name)
	}
	return err
}

// SetTimeZone sets the zone whose days the views count. The figures follow with a sweep.
func (db *DB) SetTimeZone(ctx context.Context, zone string) error {
	if err := db.Exec(ctx, insertTimeZone, clickhouse.Named("zone", zone)); err != nil {
		return fmt.Errorf("set the time zone to %q: %w", zone, err)
	}
	return nil
}

// pending returns the migrations that the database lacks.
func (db *DB) pending(ctx context.Context) ([]migration, error) {
	if err := db.Reach(ctx); err != nil {
		return nil, err
	}
	if _, _, err := db.locate(ctx); err != nil {
		return nil, err
	}
	var applied []string
	err := db.QueryRow(ctx, selectMigrations).Scan(&applied)
	if err != nil && !hasCode(err, unknownDatabase, unknownTable) {
		return nil, fmt.Errorf("read the migrations of database %s: %w", db.Name(), advise(err))
	}
	known, err := knownMigrations()
	if err != nil {
		return nil, err
	}
	for _, name := range applied {
		if !slices.ContainsFunc(known, func(m migration) bool { return m.name == name }) {
			return nil, manual.See(manual.NotMigrated, fmt.Errorf(
				"database %s has migration %s, which is of a newer opine\nTry: upgrade opine", db.Name(), name))
		}
	}
	return slices.DeleteFunc(known, func(m migration) bool { return slices.Contains(applied, m.name) }), nil
}

// create makes the database, and on a cluster each server's shard database.
func (db *DB) create(ctx context.Context, l layout, members []member) error {
	if l.Cluster == "" {
		return db.createHere(ctx, l)
	}
	here := func(server *DB, _ member) error { return server.createHere(ctx, l) }
	if err := db.visit(members, db.Name(), here); err != nil {
		return err
	}
	return db.visit(members, db.Name()+shardSuffix, here)
}

// createHere asks for a new database only where there is none, since that takes a wider grant.
func (db *DB) createHere(ctx context.Context, l layout) error {
	spelt, err := json.Marshal(l)
	if err != nil {
		return err
	}
	comment := clickhouse.Named("layout", string(spelt))
	err = db.Exec(ctx, createMigrations, comment)
	if hasCode(err, unknownDatabase) {
		if err := db.execOnServer(ctx, createDatabase); err != nil {
			return err
		}
		err = db.Exec(ctx, createMigrations, comment)
	}
	if err != nil {
		return err
	}
	stored, _, err := db.storedLayout(ctx)
	return cmp.Or(err, l.mustMatch(db.Name(), stored), db.checkEngine(ctx))
}

// checkEngine refuses a database that cannot keep the tables. A Replicated one would give each server
// its own rows, unless a service such as ClickHouse Cloud shares every table.
func (db *DB) checkEngine(ctx context.Context) error {
	var database, table string
	if err := db.QueryRow(ctx, selectEngines).Scan(&database, &table); err != nil {
		return fmt.Errorf("read its engine: %w", err)
	}
	shared := strings.HasPrefix(table, "Shared") || strings.HasPrefix(table, "Replicated")
	if database == "Replicated" && !shared || slices.Contains([]string{"Ordinary", "Memory", "Lazy"}, database) {
		return fmt.Errorf("it has the engine %s, which cannot keep opine's tables\n"+
			"Try: a new database with ENGINE = Atomic, and for replicas, --clickhouse-cluster", database)
	}
	return nil
}

// execOnServer runs a statement about the database, which need not exist.
func (db *DB) execOnServer(ctx context.Context, statement string) error {
	server, err := db.Server()
	if err != nil {
		return err
	}
	defer server.Close()
	return server.Exec(ctx, statement, clickhouse.Named("database", db.Name()))
}

// needless reports whether another process has done a step already. That one may be so far ahead that a later
// migration has dropped what the step builds on, and ClickHouse looks at that even for a view that exists.
func (db *DB) needless(ctx context.Context, m migration, s step) bool {
	var applied []string
	if db.QueryRow(ctx, selectMigrations).Scan(&applied) == nil && slices.Contains(applied, m.name) {
		return true
	}
	var exists uint8
	return strings.Contains(s.sql, "CREATE VIEW IF NOT EXISTS "+s.object) &&
		db.QueryRow(ctx, "EXISTS TABLE "+s.object).Scan(&exists) == nil && exists == 1
}

// apply notes a migration only once every server has all of it, so any one of them can tell.
func (db *DB) apply(ctx context.Context, l layout, members []member, m migration) error {
	for _, s := range m.steps {
		if err := db.runStep(ctx, l, members, s); err != nil && (!Refused(err) || !db.needless(ctx, m, s)) {
			return err
		}
	}
	note := func(server *DB, _ member) error {
		return server.Exec(ctx, insertMigration, clickhouse.Named("name", m.name))
	}
	if l.Cluster == "" {
		return note(db, member{})
	}
	return db.visit(members, db.Name(), note)
}
