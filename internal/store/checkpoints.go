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
	//go:embed sql/select_checkpoints.sql
	selectCheckpoints string
	//go:embed sql/insert_checkpoints.sql
	insertCheckpoints string
)

// Checkpoints returns where a version resumes each partition that it has read from.
func (db *DB) Checkpoints(ctx context.Context, version string) (map[record.Partition]record.Checkpoint, error) {
	checkpoints := map[record.Partition]record.Checkpoint{}
	err := db.Each(ctx, selectCheckpoints, []any{clickhouse.Named("version", version)}, func(rows driver.Rows) error {
		var p record.Partition
		var c record.Checkpoint
		err := rows.Scan(&p.Topic, &p.ID, &c.Next, &c.Watermark)
		checkpoints[p] = c
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the checkpoints: %w", err)
	}
	return checkpoints, nil
}

// SaveCheckpoints moves checkpoints forward, never back. Call it only once every record
// before them is stored: a restart skips those records.
func (db *DB) SaveCheckpoints(ctx context.Context, version string, checkpoints map[record.Partition]record.Checkpoint) error {
	var rows [][]any
	for p, c := range checkpoints {
		rows = append(rows, []any{version, p.Topic, p.ID, uint64(c.Next), c.Watermark})
	}
	if err := db.Insert(ctx, insertCheckpoints, rows); err != nil {
		return fmt.Errorf("insert %d checkpoints: %w", len(rows), err)
	}
	return nil
}
