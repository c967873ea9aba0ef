package edits

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"

	"opine/internal/record"
	"opine/internal/store"
)

var (
	//go:embed sql/select.sql
	selectEntries string
	//go:embed sql/select_standing.sql
	selectStanding string
	//go:embed sql/select_last.sql
	selectLast string
)

// Filter chooses edits. A field that is empty chooses all.
type Filter struct {
	Area string
	// Review chooses the edits that are about only that one.
	Review record.ReviewKey

	aboutReviews bool
}

// Standing returns the edits that have not been undone, oldest first. SQL has them in the view standing_edits.
func Standing(ctx context.Context, db *store.DB, f Filter) ([]Edit, error) {
	return read(ctx, db, selectStanding, clickhouse.Named("area", f.Area),
		clickhouse.Named("topic", f.Review.Topic), clickhouse.Named("review_id", f.Review.ID),
		clickhouse.Named("about_reviews", f.aboutReviews))
}

// Entries returns those of an area, undos and moves included, oldest first. No entry ever appears before one that
// has been read, so a step of upkeep can save its place and go on from there.
func Entries(ctx context.Context, db *store.DB, area string) ([]Edit, error) {
	return entries(ctx, db, area, uuid.Nil)
}

// entries returns those of an area, or of one edit with its undos and moves.
func entries(ctx context.Context, db *store.DB, area string, id uuid.UUID) ([]Edit, error) {
	return read(ctx, db, selectEntries, clickhouse.Named("area", area),
		clickhouse.Named("by_id", id != uuid.Nil), clickhouse.Named("id", id.String()))
}

func read(ctx context.Context, db *store.DB, query string, args ...any) (all []Edit, _ error) {
	err := db.Each(ctx, query, args, func(rows driver.Rows) error {
		var e Edit
		var reviews string
		err := rows.Scan(&e.Sequence, &e.ID, &e.At, &e.Author, &e.Area, &e.Action, &e.Target, &reviews,
			&e.Detail, &e.Lasting, &e.RefersTo)
		if err == nil && reviews != "" {
			err = json.Unmarshal([]byte(reviews), &e.Reviews)
		}
		all = append(all, e)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the log of edits: %w", err)
	}
	return all, nil
}

// Revision returns a number that changes with every edit, undo or move in an area, or in any if none is named.
// It is 0 until the first.
func Revision(ctx context.Context, db *store.DB, area string) (last uint64, _ error) {
	if err := db.QueryRow(ctx, selectLast, clickhouse.Named("area", area)).Scan(&last); err != nil {
		return 0, fmt.Errorf("read the log of edits: %w", err)
	}
	return last, nil
}
