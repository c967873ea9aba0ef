package store

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"

	schema "opine/schemas/clickhouse"
)

var (
	//go:embed sql/create_database.sql
	createDatabase string
	//go:embed sql/drop_database.sql
	dropDatabase string
	//go:embed sql/create_migrations.sql
	createMigrations string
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
	if err != nil || len(pending) == 0 {
		return nil, err
	}
	l, members, err := db.locate(ctx)
	if err != nil {
		return nil, err
	}
	if err := db.create(ctx, l, members); err != nil {
		return nil, fmt.Errorf("create database %s: %w", db.Name(), err)
	}
	for _, name := range pending {
		if err := db.apply(ctx, l, members, name); err != nil {
			return nil, fmt.Errorf("apply migration %s: %w", name, err)
		}
	}
	return pending, nil
}

// Drop removes the database with all that it holds, from every server.
func (db *DB) Drop(ctx context.Context) error {
	l, members, err := db.locate(ctx)
	if err != nil {
		return err
	} else if l.Cluster == "" {
		return db.execOnServer(ctx, dropDatabase)
	}
	drop := func(server *DB, _ member) error { return server.execOnServer(ctx, dropDatabase) }
	if err := db.visit(members, db.Name()+shardSuffix, drop); err != nil {
		return err
	}
	return db.visit(members, db.Name(), drop)
}

// ErrNotMigrated means that a database is missing, or lacks a migration.
var ErrNotMigrated = errors.New("is not set up")

// CheckMigrated fails unless the database has exactly this program's migrations, and its cluster is as it was.
func (db *DB) CheckMigrated(ctx context.Context) error {
	pending, err := db.pending(ctx)
	if err == nil && len(pending) > 0 {
		return fmt.Errorf("database %s %w (it lacks %s)\nTry: opine migrate", db.Name(), ErrNotMigrated, pending[0])
	}
	return err
}

// SetTimeZone sets the zone whose days the views count. Roll-ups follow at their next refresh.
func (db *DB) SetTimeZone(ctx context.Context, zone string) error {
	if err := db.Exec(ctx, insertTimeZone, clickhouse.Named("zone", zone)); err != nil {
		return fmt.Errorf("set the time zone to %q: %w", zone, err)
	}
	return nil
}

func (db *DB) pending(ctx context.Context) ([]string, error) {
	if err := db.Reach(ctx); err != nil {
		return nil, err
	}
	if _, _, err := db.locate(ctx); err != nil {
		return nil, err
	}
	var applied []string
	err := db.QueryRow(ctx, selectMigrations).Scan(&applied)
	if err != nil && !hasCode(err, unknownDatabase, unknownTable) {
		return nil, fmt.Errorf("read the migrations of database %s: %w", db.Name(), err)
	}
	known, err := fs.Glob(schema.Migrations, "*.sql")
	if err != nil {
		return nil, err
	}
	for _, name := range applied {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("database %s has migration %s, which is of a newer opine\nTry: upgrade opine", db.Name(), name)
		}
	}
	return slices.DeleteFunc(known, func(name string) bool { return slices.Contains(applied, name) }), nil
}

// create makes the database, and on a cluster each server's share of it.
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
	if err = db.Exec(ctx, createMigrations, comment); hasCode(err, unknownDatabase) {
		if err = db.execOnServer(ctx, createDatabase); err == nil {
			err = db.Exec(ctx, createMigrations, comment)
		}
	}
	if err != nil {
		return err
	}
	kept, _, err := db.keptLayout(ctx)
	return cmp.Or(err, l.agree(db.Name(), kept))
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

// apply notes a migration only once every server has all of it, so any one of them can tell.
func (db *DB) apply(ctx context.Context, l layout, members []member, name string) error {
	content, err := fs.ReadFile(schema.Migrations, name)
	if err != nil {
		return err
	}
	note := func(server *DB, _ member) error {
		return server.Exec(ctx, insertMigration, clickhouse.Named("name", name))
	}
	if l.Cluster == "" {
		if err := db.Script(ctx, string(content)); err != nil {
			return err
		}
		return note(db, member{})
	}
	for _, statement := range statements(string(content)) {
		if err := db.spread(ctx, l, members, statement); err != nil {
			return err
		}
	}
	return db.visit(members, db.Name(), note)
}
