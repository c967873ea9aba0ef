package store

import (
	"context"
	_ "embed"
	"fmt"
	"math/big"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"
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
func (db *DB) Orders(ctx context.Context, version string, reviews []record.Review) (map[record.Review]*big.Int, error) {
	orders := map[record.Review]*big.Int{}
	return orders, db.eachReview(ctx, selectOrders, version, reviews, func(rows driver.Rows) error {
		review, order := record.Review{}, new(big.Int)
		err := rows.Scan(&review.Topic, &review.ID, order)
		orders[review] = order
		return err
	})
}

// Earlier returns what change events need of the winning row of each review that a version has, deleted or not.
func (db *DB) Earlier(ctx context.Context, version string, reviews []record.Review) (map[record.Review]record.Earlier, error) {
	found := map[record.Review]record.Earlier{}
	return found, db.eachReview(ctx, selectEarlier, version, reviews, func(rows driver.Rows) error {
		review, row := record.Review{}, record.Earlier{Order: new(big.Int)}
		err := rows.Scan(&review.Topic, &review.ID, row.Order, &row.Columns, &row.Title, &row.Body)
		found[review] = row
		return err
	})
}

// eachReview sends the reviews beside the query, as the table `wanted`, since they may not fit within it.
func (db *DB) eachReview(ctx context.Context, query, version string, reviews []record.Review, read func(driver.Rows) error) error {
	if len(reviews) == 0 {
		return nil
	}
	wanted, err := ext.NewTable("wanted", ext.Column("topic", "String"), ext.Column("id", "String"))
	for i := 0; i < len(reviews) && err == nil; i++ {
		err = wanted.Append(reviews[i].Topic, reviews[i].ID)
	}
	if err == nil {
		err = db.Each(clickhouse.Context(ctx, clickhouse.WithExternalTable(wanted)), query, []any{clickhouse.Named("version", version)}, read)
	}
	if err != nil {
		return fmt.Errorf("look up %d reviews: %w", len(reviews), err)
	}
	return nil
}
