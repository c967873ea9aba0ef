package edits

import (
	"context"

	"opine/internal/record"
	"opine/internal/store"
)

// Review is one that an edit is about.
type Review struct {
	Topic string `json:"topic"`
	ID    string `json:"id"`
	// Likeness is of the time of the edit. It keeps the edit from passing to another review that gets this id.
	record.Likeness
}

// ReviewOf names the review of a stored row.
func ReviewOf(row record.Row) Review {
	return Review{Topic: row.ReviewKey().Topic, ID: row.Result.ID, Likeness: row.Likeness()}
}

// Key returns the topic and the id.
func (r Review) Key() record.ReviewKey { return record.ReviewKey{Topic: r.Topic, ID: r.ID} }

// AppendAbout adds an edit about those of some reviews that the active version has. It must have one.
func AppendAbout(ctx context.Context, db *store.DB, e Edit, reviews ...record.ReviewKey) (_ Edit, err error) {
	if e.Reviews, err = stored(ctx, db, reviews); err != nil {
		return e, err
	}
	return Append(ctx, db, e, func() error {
		_, err := stored(ctx, db, reviews) // It may have been erased meanwhile.
		return err
	})
}

func stored(ctx context.Context, db *store.DB, keys []record.ReviewKey) (reviews []Review, _ error) {
	version, err := db.ActiveVersion(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := db.Histories(ctx, version.ID, keys)
	for _, row := range rows {
		if !row.Result.Deleted {
			reviews = append(reviews, ReviewOf(row))
		}
	}
	if err == nil && len(reviews) == 0 {
		return nil, Conflict("that review is not there, or has been deleted")
	}
	return reviews, err
}
