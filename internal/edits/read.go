package edits

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"

	"opine/internal/store"
)

var (
	//go:embed sql/select.sql
	selectEntries string
	//go:embed sql/select_last.sql
	selectLast string
)

// Filter chooses entries of the log. A field that is empty chooses all.
type Filter struct {
	Area, Target    string
	Topic, ReviewID string

	// id chooses one edit, with its undos and redos.
	id uuid.UUID
}

// Standing returns the edits that have not been undone, oldest first. SQL has them in the view standing_edits.
func Standing(ctx context.Context, db *store.DB, f Filter) ([]Edit, error) {
	entries, err := Since(ctx, db, f, 0)
	return StandingAmong(entries), err
}

// StandingAmong is [Standing] for entries that [Since] has read from the log's start. It changes entries.
func StandingAmong(entries []Edit) []Edit {
	undone := map[uuid.UUID]bool{}
	for _, e := range entries {
		if e.refersToAnother() {
			undone[e.RefersTo] = e.Action == ActionUndo
		}
	}
	return slices.DeleteFunc(entries, func(e Edit) bool { return e.refersToAnother() || undone[e.ID] })
}

// Since returns the entries after a place in the log, undos and redos included, oldest first. No entry ever
// appears before one that has been read, so a step of upkeep can save its place and go on from there.
func Since(ctx context.Context, db *store.DB, f Filter, after uint64) (entries []Edit, _ error) {
	args := []any{
		clickhouse.Named("after", after), clickhouse.Named("area", f.Area),
		clickhouse.Named("by_target", f.Target != ""), clickhouse.Named("target", f.Target),
		clickhouse.Named("by_review", f.ReviewID != ""), clickhouse.Named("topic", f.Topic),
		clickhouse.Named("review_id", f.ReviewID),
		clickhouse.Named("by_id", f.id != uuid.Nil), clickhouse.Named("id", f.id.String()),
	}
	err := db.Each(ctx, selectEntries, args, func(rows driver.Rows) error {
		var e Edit
		err := rows.Scan(&e.Sequence, &e.ID, &e.At, &e.Author, &e.Area, &e.Action, &e.Target, &e.Topic, &e.ReviewID,
			&e.Detail, &e.Lasting, &e.RefersTo)
		entries = append(entries, e)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the log of edits: %w", err)
	}
	return entries, nil
}

// Revision returns a number that changes with every edit, undo or redo in an area, or in any if none is named.
// It is 0 until the first.
func Revision(ctx context.Context, db *store.DB, area string) (last uint64, _ error) {
	if err := db.QueryRow(ctx, selectLast, clickhouse.Named("area", area)).Scan(&last); err != nil {
		return 0, fmt.Errorf("read the log of edits: %w", err)
	}
	return last, nil
}
