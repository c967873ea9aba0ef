// Package answers keeps what Answer first needs beside the figures: what each review's words add to its urgency,
// and which reviews an editor has handled. Package insight makes the list.
package answers

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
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

// weighed is a row of review_urgency, less its version and time.
type weighed struct {
	FiledDay        time.Time `ch:"filed_day"`
	Review          uint64    `ch:"review"`
	Product         string    `ch:"product"`
	Source          string    `ch:"source"`
	Language        string    `ch:"language"`
	AttributeHashes []uint32  `ch:"attribute_hashes"`
	Stars           *float64  `ch:"stars"`
	Complaining     bool      `ch:"complaining"`
	Votes           uint32    `ch:"helpful_votes"`
}

// place is a review under a day.
type place struct {
	day    int64
	review uint64
}

// weigh stores the points of the unanswered reviews that have some, and zeros for those that had.
func (w Weigher) weigh(ctx context.Context, changed aggregate.Changed) error {
	written, err := w.db.Now(ctx)
	if err != nil {
		return err
	}
	rows := map[place][]any{}
	put := func(r weighed, points float64) {
		rows[place{r.FiledDay.Unix(), r.Review}] = []any{
			changed.Version, r.FiledDay, r.Review, written, float32(points),
			r.Product, r.Source, r.Language, r.AttributeHashes, r.Stars, r.Complaining, r.Votes,
		}
	}
	if err := w.eachStored(ctx, changed, func(r weighed) { put(r, 0) }); err != nil {
		return err
	}
	query := fmt.Sprintf(selectChanged, store.ColumnsOf[store.TextColumns]())
	if err := changed.Each(ctx, w.db, query, nil, func(rows driver.Rows) error {
		var r struct {
			weighed
			store.TextColumns
		}
		if err := rows.ScanStruct(&r); err != nil {
			return err
		}
		if points := urgency.Points(urgency.Signs(r.Text, *cmp.Or(r.Stars, new(0.0)), r.Sentences())); points > 0 {
			put(r.weighed, points)
		}
		return nil
	}); err != nil {
		return err
	}
	return w.db.Insert(ctx, insertPoints, slices.Collect(maps.Values(rows)))
}

// eachStored finds the reviews that have a row under their day, or under the one that they left. It fills in no more.
func (w Weigher) eachStored(ctx context.Context, changed aggregate.Changed, take func(weighed)) error {
	var wanted [][]any
	for _, r := range changed.Reviews {
		if !r.New {
			wanted = append(wanted, []any{r.Topic, r.ID, []string{r.Day, r.EarlierDay}})
		}
	}
	ctx, err := store.WithTable(ctx, "wanted", wanted, "topic String", "id String", "days Array(String)")
	if err != nil || len(wanted) == 0 {
		return err
	}
	args := []any{clickhouse.Named("version", changed.Version)}
	return w.db.Each(ctx, selectPoints, args, func(rows driver.Rows) error {
		var r weighed
		err := rows.Scan(&r.FiledDay, &r.Review)
		take(r)
		return err
	})
}
