package suspects

import (
	"context"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/edits"
	"opine/internal/record"
	"opine/internal/store"
)

// Area is that of exclusions in the log of edits. The view excluded_reviews adds them up.
const Area = "exclusions"

// Exclusion leaves reviews out of all figures and alerts, or counts them again.
type Exclusion struct {
	Group    string `json:"group,omitempty" maxLength:"100" doc:"A group of suspect reviews, as it is now"`
	Topic    string `json:"topic,omitempty" maxLength:"1000" doc:"With id, one review in place of a group"`
	ID       string `json:"id,omitempty" maxLength:"2000"`
	Excluded bool   `json:"excluded" doc:"False counts them again"`
}

// Exclude adds an exclusion to the log. That of a group names the reviews that the group has now, so that what an
// editor decided never changes by itself.
func Exclude(ctx context.Context, db *store.DB, x Exclusion, author string) (edits.Edit, error) {
	e := edits.Edit{Author: author, Area: Area, Action: "include", Target: x.Group}
	if x.Excluded {
		e.Action = "exclude"
	}
	if x.Group == "" && (x.Topic == "" || x.ID == "") || x.Group != "" && x.Topic+x.ID != "" {
		return e, edits.Invalid("name either a group, or a review's topic and id")
	}
	if x.Group == "" {
		return edits.AppendAbout(ctx, db, e, record.ReviewKey{Topic: x.Topic, ID: x.ID})
	}
	var reviews []record.ReviewKey
	args := []any{clickhouse.Named("group", x.Group)}
	if err := db.Each(ctx, statement("select_members"), args, func(rows driver.Rows) error {
		var review record.ReviewKey
		err := rows.Scan(&review.Topic, &review.ID)
		reviews = append(reviews, review)
		return err
	}); err != nil {
		return e, fmt.Errorf("list the reviews of group %s: %w", x.Group, err)
	}
	if len(reviews) == 0 {
		return e, edits.Conflict("there is no such group of suspect reviews now. Load the page again")
	}
	return edits.AppendAbout(ctx, db, e, reviews...)
}
