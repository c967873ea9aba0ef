package insighttest

import (
	"fmt"
	"testing"
	"time"

	"opine/aggregate"
	"opine/internal/answers"
	"opine/internal/store"
	"opine/internal/suspects"
	"opine/internal/testenv"
)

// Judge finishes the steps of the upkeep that find suspect reviews, apply exclusions and weigh urgency.
// It starts each anew, as another process would.
func Judge(t testing.TB, db *store.DB) {
	t.Helper()
	version, err := db.ActiveVersion(t.Context())
	testenv.Check(t, err)
	figures := aggregate.New(db).Step
	Finish(t, version,
		figures, suspects.NewFlagger(db).Step, suspects.NewTrust(db).Step, figures, answers.NewWeigher(db).Step)
}

// Ordinary returns two reviews of a product for each of some days from 1 January 2026, one good and one bad.
func Ordinary(product string, days int) (reviews []Review) {
	for i := range 2 * days {
		r := Review{ID: fmt.Sprint(product, " ", i), Product: product, Stars: 5, Says: "Good fan."}
		if i%2 == 1 {
			r.Stars, r.Says = 1, "No power."
		}
		r.Day = time.Date(2026, 1, 1+i/2, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		reviews = append(reviews, r)
	}
	return reviews
}

// Campaign returns n five-star reviews of one day that praise a loan and end in a tilde.
func Campaign(product, day string, n int) (reviews []Review) {
	for i := range n {
		reviews = append(reviews, Review{
			ID: fmt.Sprint(product, " ", day, " ", i), Product: product, Day: day, Stars: 5, Says: "Good loan. ~",
		})
	}
	return reviews
}
