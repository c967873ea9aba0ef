package ops

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/edits"
	"opine/internal/flow"
	"opine/internal/store"
	"opine/schemas"
)

// queryBytes has room for all the ids that a command line can hold.
const queryBytes = 64 << 20

var (
	//go:embed sql/insert_markers.sql
	insertMarkers string
	//go:embed sql/select_old_parts.sql
	selectOldParts string
	//go:embed sql/select_erasures.sql
	selectErasures string

	// eraseSQL has two files for each table that holds customers' words, and erasing fails without them.
	// TABLE.find.sql takes @topic and @ids, and lists the ids that still have rows, each with a key of
	// such a row. TABLE.delete.sql takes @topic and those @row_keys.
	//
	//go:embed sql/erase/*.sql
	eraseSQL embed.FS
)

// eraseStored bars a topic's ids for good, and returns once they have left every version, the dead letters
// and the disk.
func (e Eraser) eraseStored(ctx context.Context, topic string, ids []string) error {
	ctx = withRoomForIDs(ctx)
	args := []any{
		clickhouse.Named("topic", topic), clickhouse.Named("ids", ids),
		clickhouse.Named("undated", string(schemas.Undated)),
	}
	if err := e.DB.Bar(ctx, e.Active, reviewKeys(topic, ids)); err != nil {
		return err
	}
	// A worker may be about to insert one of the reviews, so erasing ends only when a later search finds nothing.
	for round := 0; ; round++ {
		left, err := findRemains(ctx, e.DB, topic, ids)
		if err != nil || round > 0 && len(left.ids) == 0 {
			return err
		}
		if err := e.DB.Exec(ctx, insertMarkers, args...); err != nil {
			return err
		}
		if len(left.rowKeys["edit_log"]) > 0 {
			if err := edits.KeepNumbering(ctx, e.DB); err != nil {
				return err
			}
		}
		if err := e.DB.EachServer(ctx, func(server *store.DB) error {
			if err := left.delete(ctx, server); err != nil {
				return err
			}
			return awaitOldParts(ctx, server, e.Patience)
		}); err != nil {
			return err
		}
	}
}

// remains is what is still stored of some reviews of one topic.
type remains struct {
	topic string
	// ids are in order, each once.
	ids []string
	// rowKeys says for each table which rows to delete.
	rowKeys map[string][]string
}

func findRemains(ctx context.Context, db *store.DB, topic string, ids []string) (remains, error) {
	ctx = withRoomForIDs(ctx)
	left := remains{topic: topic, rowKeys: map[string][]string{}}
	args := []any{clickhouse.Named("topic", topic), clickhouse.Named("ids", ids)}
	for _, table := range tablesWithWords() {
		find, err := eraseSQL.ReadFile("sql/erase/" + table + ".find.sql")
		if err != nil {
			return left, err
		}
		err = db.Each(ctx, string(find), args, func(rows driver.Rows) error {
			var id, rowKey string
			err := rows.Scan(&id, &rowKey)
			left.ids, left.rowKeys[table] = append(left.ids, id), append(left.rowKeys[table], rowKey)
			return err
		})
		if err != nil {
			return left, fmt.Errorf("search %s: %w", table, err)
		}
	}
	left.ids = sortedOnce(left.ids)
	return left, nil
}

// delete returns once one server has rewritten the parts that hold the rows.
func (r remains) delete(ctx context.Context, server *store.DB) error {
	for table, rowKeys := range r.rowKeys {
		statement, err := eraseSQL.ReadFile("sql/erase/" + table + ".delete.sql")
		if err != nil {
			return err
		}
		err = server.Exec(ctx, string(statement), clickhouse.Named("topic", r.topic),
			clickhouse.Named("row_keys", rowKeys))
		if err != nil {
			return fmt.Errorf("delete from %s: %w", table, err)
		}
	}
	return nil
}

// awaitOldParts returns once the files that merges and deletes have replaced so far are removed.
func awaitOldParts(ctx context.Context, server *store.DB, patience time.Duration) error {
	tables := clickhouse.Named("tables", tablesWithWords())
	var awaited, present []string
	if err := server.QueryRow(ctx, selectOldParts, tables).Scan(&awaited); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); len(awaited) > 0; {
		if time.Now().After(deadline) {
			return fmt.Errorf("no query shows the reviews any more, but after %s ClickHouse still has their files, "+
				"such as part %s\nTry: the same command again, once any backup or long query has ended. "+
				"The table's old_parts_lifetime must be 1", patience, awaited[0])
		}
		if err := flow.Sleep(ctx, 250*time.Millisecond); err != nil {
			return err
		}
		if err := server.QueryRow(ctx, selectOldParts, tables).Scan(&present); err != nil {
			return err
		}
		awaited = slices.DeleteFunc(awaited, func(part string) bool { return !slices.Contains(present, part) })
	}
	return nil
}

// storedErasures returns every id that the database knows to be erased, by topic.
func storedErasures(ctx context.Context, db *store.DB) (map[string][]string, error) {
	erasures := map[string][]string{}
	return erasures, db.Each(ctx, selectErasures, nil, func(rows driver.Rows) error {
		var topic string
		var ids []string
		err := rows.Scan(&topic, &ids)
		erasures[topic] = ids
		return err
	})
}

func tablesWithWords() []string {
	return store.TableNames(func(table store.Table) bool { return table.HoldsWords })
}

func withRoomForIDs(ctx context.Context) context.Context {
	return clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"max_query_size": queryBytes}))
}

func sortedOnce(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }
