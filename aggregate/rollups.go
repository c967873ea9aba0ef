package aggregate

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"opine/internal/store"
)

var (
	//go:embed sql/start_refresh.sql
	startRefresh string
	//go:embed sql/await_refresh.sql
	awaitRefresh string
	//go:embed sql/select_refreshed_at.sql
	selectRefreshedAt string
)

// Rollups are a database's roll-ups. ClickHouse refreshes them by itself, at the interval that
// [Rollups.Pace] sets.
type Rollups struct{ db *store.DB }

// New returns the roll-ups of a migrated database.
func New(db *store.DB) Rollups { return Rollups{db: db} }

// Refresh returns once the roll-ups hold every row that was stored before the call.
func (r Rollups) Refresh(ctx context.Context) error {
	if err := r.db.EachServer(ctx, func(server *store.DB) error { return refresh(ctx, server) }); err != nil {
		return fmt.Errorf("refresh the roll-ups: %w", err)
	}
	return nil
}

// refresh starts all of a server's roll-ups before it waits for any, so that they show the same moment.
func refresh(ctx context.Context, server *store.DB) error {
	rollups := store.TableNames(func(table store.Table) bool { return table.Rollup })
	for _, statement := range []string{startRefresh, awaitRefresh} {
		for _, rollup := range rollups {
			if err := server.Exec(ctx, fmt.Sprintf(statement, rollup)); err != nil {
				return err
			}
		}
	}
	return nil
}

// RefreshedAt returns the time that the roll-ups are of, or nil while they are empty.
func (r Rollups) RefreshedAt(ctx context.Context) (at *time.Time, _ error) {
	if err := r.db.QueryRow(ctx, selectRefreshedAt).Scan(&at); err != nil {
		return nil, fmt.Errorf("read the roll-ups' time: %w", err)
	}
	return at, nil
}
