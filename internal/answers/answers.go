// Package answers keeps what Answer first needs beside the figures: what each review's words add to its urgency,
// and which reviews an editor has handled. Package insight makes the list.
package answers

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/aggregate"
	"opine/internal/edits"
	"opine/internal/insight/urgency"
	"opine/internal/record"
	"opine/internal/store"
)

// Area is that of handled reviews in the log of edits.
const Area = "answers"

const reviewsFollowed = 5000

var (
	//go:embed sql/select_changed.sql
	selectChanged string
	//go:embed sql/select_points.sql
	selectPoints string
	//go:embed sql/insert_points.sql
	insertPoints string
)

// Handling takes a review off the list of those to answer, or puts it back.
type Handling struct {
	Topic   string `json:"topic" minLength:"1" maxLength:"1000"`
	ID      string `json:"id" minLength:"1" maxLength:"2000"`
	Handled bool   `json:"handled" doc:"False puts it back"`
}

// Handle adds a handling to the log of edits. The last one about a review holds.
func Handle(ctx context.Context, db *store.DB, h Handling, author string) (edits.Edit, error) {
	e := edits.Edit{Author: author, Area: Area, Action: "reopen"}
	if h.Handled {
		e.Action = "handle"
	}
	return edits.AppendAbout(ctx, db, e, record.ReviewKey{Topic: h.Topic, ID: h.ID})
}

// Weigher is the step of the upkeep that reads each changed review for signs of urgency.
type Weigher struct{ db *store.DB }

// NewWeigher starts nothing.
func NewWeigher(db *store.DB) Weigher { return Weigher{db} }

// Step weighs some reviews, and reports whether more are waiting.
func (w Weigher) Step(ctx context.Context, version store.Version) (more bool, _ error) {
	return aggregate.Follow(ctx, w.db, version, "urgency", reviewsFollowed,
		func(ctx context.Context, changed aggregate.Changed) error {
			if err := w.weigh(ctx, changed); err != nil {
				return fmt.Errorf("weigh the urgency of %d reviews: %w", len(changed.Reviews), err)
			}
			return nil
		})
}

// weigh stores the points of the reviews that have some, or had.
func (w Weigher) weigh(ctx context.Context, changed aggregate.Changed) error {
	written, err := w.db.Now(ctx)
	if err != nil {
		return err
	}
	points := map[record.ReviewKey]float32{}
	if err := changed.Each(ctx, w.db, selectPoints, nil, func(rows driver.Rows) error {
		var review record.ReviewKey
		err := rows.Scan(&review.Topic, &review.ID)
		points[review] = 0
		return err
	}); err != nil {
		return err
	}
	query := fmt.Sprintf(selectChanged, store.ColumnsOf[store.TextColumns]())
	if err := changed.Each(ctx, w.db, query, nil, func(rows driver.Rows) error {
		var r struct {
			Topic string  `ch:"topic"`
			ID    string  `ch:"id"`
			Stars float64 `ch:"stars_or_zero"`
			store.TextColumns
		}
		if err := rows.ScanStruct(&r); err != nil {
			return err
		}
		if found := urgency.Points(urgency.Signs(r.Text, r.Stars, r.Sentences())); found > 0 {
			points[record.ReviewKey{Topic: r.Topic, ID: r.ID}] = float32(found)
		}
		return nil
	}); err != nil {
		return err
	}
	var rows [][]any
	for review, found := range points {
		rows = append(rows, []any{changed.Version, review.Topic, review.ID, written, found})
	}
	return w.db.Insert(ctx, insertPoints, rows)
}
