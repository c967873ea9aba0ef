package store

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

var (
	//go:embed sql/select_erased.sql
	selectErased string
	//go:embed sql/insert_erasures.sql
	insertErasures string
)

// Bar notes that some reviews are erased, each with its likeness in a version. An earlier note stays as it is.
func (db *DB) Bar(ctx context.Context, version Version, reviews []record.ReviewKey) error {
	erased, err := db.Erased(ctx, reviews)
	if err != nil {
		return err
	}
	reviews = slices.DeleteFunc(slices.Clone(reviews), func(review record.ReviewKey) bool { return erased[review] })
	stored, err := db.Rows(ctx, version, reviews)
	if err != nil {
		return err
	}
	likenesses := map[record.ReviewKey][]byte{}
	for _, row := range stored {
		likenesses[row.ReviewKey()], _ = json.Marshal(row.Likeness()) // It holds only strings and numbers.
	}
	rows := make([][]any, len(reviews))
	for i, review := range reviews {
		rows[i] = []any{review.Topic, review.ID, string(likenesses[review])}
	}
	if err := db.Insert(ctx, insertErasures, rows); err != nil {
		return fmt.Errorf("bar %d ids: %w", len(rows), err)
	}
	return nil
}

// Erasures returns a row for each of some reviews that is erased.
func (db *DB) Erasures(ctx context.Context, reviews []record.ReviewKey) (found []record.Row, _ error) {
	err := db.eachReview(ctx, selectErased, "", reviews, func(rows driver.Rows) error {
		var review record.ReviewKey
		var encoded string
		var was record.Likeness
		err := rows.Scan(&review.Topic, &review.ID, &encoded)
		if err == nil && encoded != "" {
			err = json.Unmarshal([]byte(encoded), &was)
		}
		row := review.EmptyRow().Erasure()
		row.History = &record.History{Erased: was}
		found = append(found, row)
		return err
	})
	return found, err
}

// Erased returns those of the reviews that are erased.
func (db *DB) Erased(ctx context.Context, reviews []record.ReviewKey) (map[record.ReviewKey]bool, error) {
	rows, err := db.Erasures(ctx, reviews)
	erased := map[record.ReviewKey]bool{}
	for _, row := range rows {
		erased[row.ReviewKey()] = true
	}
	return erased, err
}
