package store

import (
	"context"
	_ "embed"
	"fmt"
	"math/big"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"
	"github.com/ClickHouse/clickhouse-go/v2/lib/column"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

var (
	//go:embed sql/select_orders.sql
	selectOrders string
	//go:embed sql/select_earlier.sql
	selectEarlier string
)

// Orders returns the [record.Row.Order] of the winning row of each review that a version has, deleted or not.
func (db *DB) Orders(
	ctx context.Context, version string, reviews []record.ReviewKey,
) (map[record.ReviewKey]*big.Int, error) {
	orders := map[record.ReviewKey]*big.Int{}
	return orders, db.eachReview(ctx, selectOrders, version, reviews, func(rows driver.Rows) error {
		review, order := record.ReviewKey{}, new(big.Int)
		err := rows.Scan(&review.Topic, &review.ID, order)
		orders[review] = order
		return err
	})
}

// Earlier returns what change events need of the winning row of each review that a version has, deleted or not.
func (db *DB) Earlier(
	ctx context.Context, version string, reviews []record.ReviewKey,
) (map[record.ReviewKey]record.PriorState, error) {
	found := map[record.ReviewKey]record.PriorState{}
	return found, db.eachReview(ctx, selectEarlier, version, reviews, func(rows driver.Rows) error {
		review, row := record.ReviewKey{}, record.PriorState{Order: new(big.Int)}
		var generation uint32
		err := rows.Scan(&review.Topic, &review.ID, row.Order, &generation, &row.Columns, &row.Title, &row.Body)
		row.Order = record.WithoutGeneration(row.Order, generation)
		found[review] = row
		return err
	})
}

// eachReview sends the reviews beside the query, as the table `wanted`.
func (db *DB) eachReview(
	ctx context.Context, query, version string, reviews []record.ReviewKey, read func(driver.Rows) error,
) error {
	if len(reviews) == 0 {
		return nil
	}
	rows := make([][]any, len(reviews))
	for i, review := range reviews {
		rows[i] = []any{review.Topic, review.ID}
	}
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	ctx, err := WithTable(ctx, "wanted", rows, "topic String", "id String")
	if err == nil {
		err = db.Each(ctx, query, []any{clickhouse.Named("version", version)}, read)
	}
	if err != nil {
		return fmt.Errorf("look up %d reviews: %w", len(reviews), err)
	}
	return nil
}

// WithTable sends rows beside a query, since they may not fit within it. A column is "NAME TYPE".
func WithTable(ctx context.Context, name string, rows [][]any, columns ...string) (context.Context, error) {
	var declared []func(*ext.Table) error
	for _, spelt := range columns {
		name, columnType, _ := strings.Cut(spelt, " ")
		declared = append(declared, ext.Column(name, column.Type(columnType)))
	}
	table, err := ext.NewTable(name, declared...)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = table.Append(rows[i]...)
	}
	return clickhouse.Context(ctx, clickhouse.WithExternalTable(table)), err
}
