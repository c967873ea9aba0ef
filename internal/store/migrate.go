package store

import (
	"context"
	_ "embed"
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
	if err := db.create(ctx); err != nil {
		return nil, fmt.Errorf("create database %s: %w", db.Name(), err)
	}
	for _, name := range pending {
		if err := db.apply(ctx, name); err != nil {
			return nil, fmt.Errorf("apply migration %s: %w", name, err)
		}
	}
	return pending, nil
}

// ErrNotMigrated means that a database is missing, or lacks a migration.
var ErrNotMigrated = errors.New("is not set up")

// CheckMigrated fails unless the database has exactly this program's migrations.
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

// create asks for a new database only where there is none, since that takes a wider grant.
func (db *DB) create(ctx context.Context) error {
	if err := db.Exec(ctx, createMigrations); !hasCode(err, unknownDatabase) {
		return err
	}
	server, err := db.Server()
	if err != nil {
		return err
	}
	defer server.Close()
	if err := server.Exec(ctx, createDatabase, clickhouse.Named("database", db.Name())); err != nil {
		return err
	}
	return db.Exec(ctx, createMigrations)
}

func (db *DB) apply(ctx context.Context, name string) error {
	content, err := fs.ReadFile(schema.Migrations, name)
	if err != nil {
		return err
	}
	if err := db.Script(ctx, string(content)); err != nil {
		return err
	}
	return db.Exec(ctx, insertMigration, clickhouse.Named("name", name))
}
