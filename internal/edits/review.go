package edits

import (
	"context"

	"opine/internal/record"
	"opine/internal/store"
)

// AppendAbout adds an edit about one review, which the active version must have.
func AppendAbout(ctx context.Context, db *store.DB, e Edit, review record.ReviewKey) (Edit, error) {
	e.Topic, e.ReviewID = review.Topic, review.ID
	return Append(ctx, db, e, func() error {
		version, err := db.ActiveVersion(ctx)
		if err != nil {
			return err
		}
		rows, err := db.Rows(ctx, version, []record.ReviewKey{review})
		if err == nil && (len(rows) == 0 || rows[0].Result.Deleted) {
			return Conflict("that review is not there, or has been deleted")
		}
		return err
	})
}
