package aggregate

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
	"opine/internal/store"
)

var (
	//go:embed sql/start_refresh.sql
	startRefresh string
	//go:embed sql/await_refresh.sql
	awaitRefresh string
	//go:embed sql/select_aspects.sql
	selectAspects string
	//go:embed sql/select_coverage.sql
	selectCoverage string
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

// Summary reads the active version's totals.
func (r Rollups) Summary(ctx context.Context, filter record.Filter) (record.Summary, error) {
	s := record.Summary{Aspects: []record.AspectTotal{}}
	args := []any{
		clickhouse.Named("product", filter.Product), clickhouse.Named("source", filter.Source), clickhouse.Named("top", filter.Top),
	}
	// The time is read first, so that the figures are never older than it says.
	var err error
	if s.RefreshedAt, err = r.RefreshedAt(ctx); err != nil {
		return s, err
	}
	err = r.db.Each(ctx, selectAspects, args, func(rows driver.Rows) error {
		var a record.AspectTotal
		err := rows.Scan(&a.Aspect, &a.Positive, &a.Neutral, &a.Negative)
		a.Mentions = a.Positive + a.Neutral + a.Negative
		s.Aspects = append(s.Aspects, a)
		return err
	})
	if err == nil && filter.Product == "" {
		c := &record.Coverage{}
		s.Coverage = c
		err = r.db.QueryRow(ctx, selectCoverage, args...).
			Scan(&c.Reviews, &c.ReviewsWithoutTriplet, &c.ReviewsFailed, &c.ReviewsUnsupportedLanguage,
				&c.Sentences, &c.SentencesWithoutTriplet)
	}
	if err != nil {
		return s, fmt.Errorf("read the roll-ups: %w", err)
	}
	return s, nil
}
