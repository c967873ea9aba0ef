package store

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

var (
	//go:embed sql/insert_imports.sql
	insertImports string
	//go:embed sql/select_imports.sql
	selectImports string
	//go:embed sql/count_imported.sql
	countImported string
	//go:embed sql/select_any_review.sql
	selectAnyReview string
)

// Import is a row of the table imports.
type Import struct {
	record.Import
	Topic string
	// Report is nil if the sender had no database, and only workers have told of the import.
	Report *Report
	// ReportedAt is set with it.
	ReportedAt time.Time
}

// Report is what the sender of an import says of it.
type Report struct {
	Author string `json:"author,omitempty"`
	// Rows is how many the file has. Sent are those that Kafka has confirmed, and Rejected could not be read.
	Rows     int `json:"rows"`
	Sent     int `json:"sent"`
	Rejected int `json:"rejected"`
	// Ended is set once nothing more will be sent, and Whole if that is because the file has ended.
	Ended bool `json:"ended"`
	Whole bool `json:"whole"`
	// From and To are the ends of the topic's partitions before the first message, and after the last so far.
	From map[int32]int64 `json:"from"`
	To   map[int32]int64 `json:"to"`
	// Layout stands for the names of the file's columns, and Choices is JSON of how the user had it read.
	Layout  []uint32        `json:"layout,omitempty"`
	Choices json.RawMessage `json:"choices,omitempty"`
}

// SaveImports adds imports. One with a report replaces any that was reported earlier, or not at all.
func (db *DB) SaveImports(ctx context.Context, imports ...Import) error {
	rows := make([][]any, len(imports))
	for i, one := range imports {
		report, reportedAt := []byte{}, time.Unix(0, 0)
		if one.Report != nil {
			var err error
			if report, err = json.Marshal(one.Report); err != nil {
				return err
			}
			reportedAt = one.ReportedAt
		}
		rows[i] = []any{one.ID, one.Topic, one.File, one.At, string(report), reportedAt}
	}
	if err := db.Insert(ctx, insertImports, rows); err != nil {
		return fmt.Errorf("store %d imports: %w", len(rows), err)
	}
	return nil
}

// Imports returns all, the latest first.
func (db *DB) Imports(ctx context.Context) (imports []Import, _ error) {
	if err := db.Each(ctx, selectImports, nil, func(rows driver.Rows) error {
		var one Import
		var report []byte
		err := rows.Scan(&one.ID, &one.Topic, &one.File, &one.At, &report, &one.ReportedAt)
		if err == nil && len(report) > 0 {
			err = json.Unmarshal(report, &one.Report)
		}
		imports = append(imports, one)
		return err
	}); err != nil {
		return nil, fmt.Errorf("list the imports: %w", err)
	}
	return imports, nil
}

// HasReviews reports whether the version has any that is not deleted.
func (l Ledger) HasReviews(ctx context.Context) (has bool, err error) {
	err = l.each(ctx, "the reviews", selectAnyReview, func(rows driver.Rows) error { return rows.Scan(&has) })
	return has, err
}

// CountImported returns how many messages of some imports the version has stored.
func (l Ledger) CountImported(ctx context.Context, imports []string) (map[string]int, error) {
	counts := map[string]int{}
	if len(imports) == 0 {
		return counts, nil
	}
	return counts, l.each(ctx, "the size of imports", countImported, func(rows driver.Rows) error {
		var id string
		var count uint64
		err := rows.Scan(&id, &count)
		counts[id] = int(count)
		return err
	}, clickhouse.Named("imports", imports))
}
