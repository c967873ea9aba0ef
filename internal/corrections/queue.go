package corrections

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

//go:embed sql/select_doubtful.sql
var selectDoubtful string

const (
	// latestReviews is how many the queue looks at.
	latestReviews = 50_000
	// unsure is the confidence below which a finding is about as often wrong as right.
	unsure = 0.6
)

// The reasons to check a review.
const (
	missed   = "missed"
	unlikely = "unlikely"
	notSure  = "unsure"
)

// Doubt is a review that is worth checking.
type Doubt struct {
	Reason    string     `json:"reason" enum:"missed,unlikely,unsure" doc:"missed: few stars and no complaint. unlikely: five stars and a complaint. unsure: a low confidence"`
	Sentences []string   `json:"sentences" doc:"The hashes of those in doubt"`
	Review    OpenReview `json:"review"`
}

// Queue returns reviews in which nothing has been checked yet. The reasons take turns, so that the labels do
// not all lean one way.
func Queue(ctx context.Context, db *store.DB, most int) ([]Doubt, error) {
	version, err := db.ActiveVersion(ctx)
	if err != nil {
		return nil, err
	}
	byReason := map[string][]record.ReviewKey{}
	args := []any{
		clickhouse.Named("version", version.ID),
		clickhouse.Named("unsure", unsure), clickhouse.Named("latest", latestReviews), clickhouse.Named("each", most),
	}
	if err := db.Each(ctx, selectDoubtful, args, func(rows driver.Rows) error {
		var review record.ReviewKey
		var reason string
		err := rows.Scan(&review.Topic, &review.ID, &reason)
		byReason[reason] = append(byReason[reason], review)
		return err
	}); err != nil {
		return nil, fmt.Errorf("find reviews to check: %w", err)
	}
	var keys []record.ReviewKey
	var reasons []string
	for i := range most {
		for _, reason := range []string{missed, unlikely, notSure} {
			if i < len(byReason[reason]) && len(keys) < most {
				keys, reasons = append(keys, byReason[reason][i]), append(reasons, reason)
			}
		}
	}
	reviews, err := openAll(ctx, db, keys, nil)
	queue := []Doubt{}
	for i, key := range keys {
		at := slices.IndexFunc(reviews, func(r OpenReview) bool { return r.Topic == key.Topic && r.ID == key.ID })
		if at >= 0 {
			queue = append(queue, Doubt{reasons[i], inDoubt(reviews[at], reasons[i]), reviews[at]})
		}
	}
	return queue, err
}

func inDoubt(r OpenReview, reason string) []string {
	hashes := []string{}
	for _, s := range r.Sentences {
		if reason == missed || slices.ContainsFunc(s.scored.Findings(), func(f schemas.Finding) bool {
			return reason == unlikely && f.Sentiment == schemas.Negative || reason == notSure && f.Confidence < unsure
		}) {
			hashes = append(hashes, s.Hash)
		}
	}
	return hashes
}
