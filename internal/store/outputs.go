package store

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

var (
	//go:embed sql/select_published.sql
	selectPublished string
	//go:embed sql/insert_published.sql
	insertPublished string
)

// Published returns the offset in each partition before which an output topic has all results.
func (db *DB) Published(ctx context.Context, output string) (map[record.Partition]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	published := map[record.Partition]int64{}
	if err := db.Each(ctx, selectPublished, []any{clickhouse.Named("output", output)}, func(rows driver.Rows) error {
		var p record.Partition
		var next int64
		err := rows.Scan(&p.Topic, &p.ID, &next)
		published[p] = next
		return err
	}); err != nil {
		return nil, fmt.Errorf("read how far topic %s was written: %w", output, err)
	}
	return published, nil
}

// SetPublished moves what Published returns, but never back.
func (db *DB) SetPublished(ctx context.Context, output string, published map[record.Partition]int64) error {
	var rows [][]any
	for p, next := range published {
		rows = append(rows, []any{output, p.Topic, p.ID, uint64(next)})
	}
	if err := db.Insert(ctx, insertPublished, rows); err != nil {
		return fmt.Errorf("note how far topic %s was written: %w", output, err)
	}
	return nil
}
