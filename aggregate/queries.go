package aggregate

import (
	"context"
	"embed"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
)

var (
	//go:embed sql/*.sql
	sqlFiles   embed.FS
	statements = template.Must(template.New("").Funcs(template.FuncMap{"words": store.SearchableWords}).
			ParseFS(sqlFiles, "sql/*.sql"))
)

// statement returns the SQL in the file of a name.
func statement(name string) string { return statementFor(name, false) }

// statementFor is statement for a file that has two forms.
func statementFor(name string, form bool) string {
	var sql strings.Builder
	if err := statements.ExecuteTemplate(&sql, name+".sql", form); err != nil {
		panic(err) // Only a wrong name can do this.
	}
	return sql.String()
}

// named returns a query's arguments from names and values in turn.
func named(namesAndValues ...any) (args []any) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		args = append(args, clickhouse.Named(pair[0].(string), pair[1]))
	}
	return args
}

// selectAll returns the rows of a query as structs.
func selectAll[T any](ctx context.Context, db *store.DB, name string, args ...any) (all []T, _ error) {
	err := db.Each(ctx, statement(name), named(args...), func(rows driver.Rows) error {
		var row T
		err := rows.ScanStruct(&row)
		all = append(all, row)
		return err
	})
	return all, err
}

// key names a review.
type key struct {
	Topic string `ch:"topic"`
	ID    string `ch:"id"`
}

// sought is a review to look up. Its winning row was not stored before a time.
type sought struct {
	key
	storedSince time.Time
}

// seeking sends some reviews beside a query, as the table changed. It returns the time, in milliseconds, that
// the query must compare stored_at with, so that ClickHouse skips the older parts.
func seeking(ctx context.Context, reviews []sought) (_ context.Context, storedSince int64, _ error) {
	rows := make([][]any, len(reviews))
	for i, r := range reviews {
		rows[i] = []any{r.Topic, r.ID}
		if i == 0 || r.storedSince.UnixMilli() < storedSince {
			storedSince = r.storedSince.UnixMilli()
		}
	}
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{
		// FINAL would read the skipped parts after all, in case the winning row is there. It is not.
		"use_skip_indexes_if_final": 1, "use_skip_indexes_if_final_exact_mode": 0,
		// A row and the copy of the one that it replaces then go into one part.
		"max_insert_threads": 1, "max_partitions_per_insert_block": 0,
		// Texts can be long, and a worker's user may have little memory.
		"max_block_size": 8192,
	}))
	ctx, err := store.WithTable(ctx, "changed", rows, "topic String", "id String")
	return ctx, storedSince, err
}

// byAge splits reviews at the longest gap between their times. Or one old review among many new ones would
// have all of them looked for in every part.
func byAge[T any](reviews []T, storedAt func(T) time.Time) [][]T {
	sorted := slices.SortedFunc(slices.Values(reviews), func(a, b T) int { return storedAt(a).Compare(storedAt(b)) })
	at, longest := 0, 10*time.Second
	for i := 1; i < len(sorted); i++ {
		if gap := storedAt(sorted[i]).Sub(storedAt(sorted[i-1])); gap > longest {
			at, longest = i, gap
		}
	}
	return slices.DeleteFunc([][]T{sorted[:at], sorted[at:]}, func(some []T) bool { return len(some) == 0 })
}
