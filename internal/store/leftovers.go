package store

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
)

//go:embed sql/select_partitions.sql
var selectPartitions string

// Unfreed returns the dropped versions that still have rows, or a bundle that no other version needs.
// An interrupted drop leaves those.
func (db *DB) Unfreed(ctx context.Context, h History) (unfreed []*State, _ error) {
	var versions, bundles []string
	for _, v := range h.Versions {
		if v.Dropped {
			versions = append(versions, v.ID)
		}
		if !h.NeedsBundle(v.Bundle) {
			bundles = append(bundles, v.Bundle)
		}
	}
	if len(versions) == 0 {
		return nil, nil
	}
	left, err := db.partitionsAmong(ctx, "bundle_chunks", "bundle", bundles)
	if err != nil {
		return nil, err
	}
	for _, table := range TableNames(func(t Table) bool { return t.PerVersion }) {
		ofTable, err := db.partitionsAmong(ctx, table, "version", versions)
		if err != nil {
			return nil, err
		}
		left = append(left, ofTable...)
	}
	for _, v := range h.Versions {
		if slices.Contains(left, v.ID) || slices.Contains(left, v.Bundle) {
			unfreed = append(unfreed, v)
		}
	}
	return unfreed, nil
}

// partitionsAmong returns those of some values of a table's partition key that have rows.
func (db *DB) partitionsAmong(ctx context.Context, table, key string, wanted []string) (found []string, _ error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	query := fmt.Sprintf(selectPartitions, table, key)
	if err := db.QueryRow(ctx, query, clickhouse.Named("wanted", wanted)).Scan(&found); err != nil {
		return nil, fmt.Errorf("look for dropped versions in %s: %w", table, err)
	}
	return found, nil
}
