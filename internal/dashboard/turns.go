package dashboard

import (
	"context"

	"opine/internal/insight"
)

// Turns answers the question of when things changed.
type Turns struct {
	TurningPoints []insight.TurningPoint `json:"turning_points" doc:"The latest first"`
}

func (a api) turningPoints() {
	route(
		a,
		"GET /api/turning-points",
		"The days around which a product's rating, or its share of complaints in a category, changed and stayed changed. "+
			"Of the filters only the range, the products and the sources count, and they only choose among the points",
		func(ctx context.Context, in *insight.Filter) (Turns, error) {
			points, err := a.reader.TurningPoints(ctx, *in)
			return Turns{points}, err
		},
	)
}
