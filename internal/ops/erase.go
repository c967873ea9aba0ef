package ops

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/flow"
	"opine/internal/store"
	"opine/schemas"
)

// queryBytes has room for all the ids that a command line can hold.
const queryBytes = 64 << 20

var (
	//go:embed sql/insert_erasures.sql
	insertErasures string
	//go:embed sql/insert_markers.sql
	insertMarkers string
	//go:embed sql/select_remains.sql
	selectRemains string
	//go:embed sql/delete_rows.sql
	deleteRows string
	//go:embed sql/delete_dead_letters.sql
	deleteDeadLetters string
	//go:embed sql/select_old_parts.sql
	selectOldParts string
	//go:embed sql/select_erasures.sql
	selectErasures string
)

// Erase bars a topic's ids for good, and returns those of which something was stored, once that
// has left every version, the dead letters and the disk. It can be interrupted and repeated.
func Erase(ctx context.Context, db *store.DB, topic string, ids []string) (found []string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("erase from topic %s: %w\nTry: the same command again, which goes on from here", topic, err)
		}
	}()
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"max_query_size": queryBytes}))
	args := []any{clickhouse.Named("topic", topic), clickhouse.Named("ids", ids), clickhouse.Named("undated", string(schemas.Undated))}
	// The markers come after the first look, since a merge with them removes what it is looking for.
	if err := db.Exec(ctx, insertErasures, args...); err != nil {
		return nil, err
	}
	// A worker may have had a row in hand already, so it ends only when a later look finds nothing.
	for first := true; ; first = false {
		var left, positions []string
		if err := db.Each(ctx, selectRemains, args, func(rows driver.Rows) error {
			var id, position string
			err := rows.Scan(&id, &position)
			if left = append(left, id); position != "" {
				positions = append(positions, position)
			}
			return err
		}); err != nil {
			return nil, err
		}
		if found = append(found, left...); !first && len(left) == 0 {
			slices.Sort(found)
			return slices.Compact(found), nil
		}
		if err := db.Exec(ctx, insertMarkers, args...); err != nil {
			return nil, err
		}
		if err := db.EachServer(ctx, func(share *store.DB) (err error) {
			if len(left) > len(positions) {
				err = share.Exec(ctx, deleteRows, args...)
			}
			if err == nil && len(positions) > 0 {
				err = share.Exec(ctx, deleteDeadLetters, clickhouse.Named("positions", positions))
			}
			if err != nil {
				return err
			}
			return awaitOldParts(ctx, share)
		}); err != nil {
			return nil, err
		}
	}
}

// awaitOldParts returns once the files that merges and deletes have replaced so far are removed.
func awaitOldParts(ctx context.Context, db *store.DB) error {
	var old, now []string
	err := db.QueryRow(ctx, selectOldParts).Scan(&old)
	for err == nil && len(old) > 0 {
		if err = flow.Sleep(ctx, 250*time.Millisecond); err == nil {
			err = db.QueryRow(ctx, selectOldParts).Scan(&now)
		}
		old = slices.DeleteFunc(old, func(part string) bool { return !slices.Contains(now, part) })
	}
	return err
}

// Erasures returns every id that was erased, by topic.
func Erasures(ctx context.Context, db *store.DB) (map[string][]string, error) {
	erasures := map[string][]string{}
	return erasures, db.Each(ctx, selectErasures, nil, func(rows driver.Rows) error {
		var topic string
		var ids []string
		err := rows.Scan(&topic, &ids)
		erasures[topic] = ids
		return err
	})
}
