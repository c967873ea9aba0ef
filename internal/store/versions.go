package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
)

var (
	//go:embed sql/select_active_version.sql
	selectActiveVersion string
	//go:embed sql/insert_first_version.sql
	insertFirstVersion string
)

// ErrNoVersion means that nothing has run on the database yet.
var ErrNoVersion = errors.New("no model has run on this database yet")

// Version is one bundle applied to all reviews.
type Version struct {
	ID     string
	Bundle string
	// database tells apart the consumer groups of two databases that read one topic.
	database string
}

// Group returns the name of the version's consumer group.
func (v Version) Group(prefix string) string {
	return prefix + "-" + v.database + "-" + v.ID
}

// ActiveVersion returns the version that the views show, or ErrNoVersion.
func (db *DB) ActiveVersion(ctx context.Context) (Version, error) {
	var v Version
	err := db.QueryRow(ctx, selectActiveVersion).Scan(&v.ID, &v.Bundle, &v.database)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return v, ErrNoVersion
	case err != nil:
		return v, fmt.Errorf("read the active version: %w", err)
	}
	return v, nil
}

// RegisterFirst stores a bundle and offers it as the database's first version. It returns the
// active version, which has another bundle if that one won the race.
func (db *DB) RegisterFirst(ctx context.Context, bundle string, files map[string][]byte) (Version, error) {
	// The files go first, so that no entry ever names a bundle that is not whole.
	if err := db.saveBundle(ctx, bundle, files); err != nil {
		return Version{}, err
	}
	err := db.Exec(ctx, insertFirstVersion, clickhouse.Named("version", versionID(1, bundle)), clickhouse.Named("bundle", bundle))
	if err != nil {
		return Version{}, fmt.Errorf("register the first version: %w", err)
	}
	return db.ActiveVersion(ctx)
}

// versionID depends on nothing but the log entry, so commands that race arrive at the same id.
func versionID(sequence int, bundle string) string {
	return fmt.Sprintf("v%d-%.8s", sequence, bundle)
}
