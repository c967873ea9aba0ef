package insight

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// weight is how pressing a problem is by itself. It starts from the number of reviews that have it.
func (p Priority) weight() float64 {
	// Nobody can act on "terrible service", and the specific problems say what was terrible.
	weight := float64(p.Reviews) * max(0.15, 1-1.2*p.Vagueness)
	if p.Cost != nil {
		// Halfway to the near end of the interval, so that an estimate from few ratings counts for little.
		stars := -(p.Cost.PerReview.Stars + p.Cost.PerReview.High) / 2
		weight *= 1 + min(stars, 2)/2
	}
	switch p.Trend {
	case Rising:
		weight *= 2
	case Falling:
		weight *= 0.6
	}
	return weight
}

// mostPressing returns up to so many problems, in order. One that is much like a problem above it moves down, so that
// ten ways to say "too expensive" do not fill the list.
//
// centres has vectors of length 1 by the problems' ids, and complaining the reviews that complain in each category.
func mostPressing(
	candidates []Priority,
	centres map[string][]float64,
	complaining map[string]uint64,
	most int,
) []Priority {
	weights, heads := map[string]float64{}, map[string]Priority{}
	for _, p := range candidates {
		if weights[p.ID] = p.weight(); weights[p.ID] > weights[heads[p.Category].ID] {
			heads[p.Category] = p
		}
	}
	// Noise from the street, the corridor and the room next door are three small problems, and one large concern.
	// So a category's first problem gets some credit for the rest: double, if it has a tenth of the complaints.
	for category, head := range heads {
		weights[head.ID] *= math.Pow(min(10, max(1, float64(complaining[category])/float64(head.Reviews))), 0.3)
	}
	most = min(most, len(candidates))
	for i := range most {
		slices.SortStableFunc(
			candidates[i:],
			func(a, b Priority) int { return cmp.Compare(weights[b.ID], weights[a.ID]) },
		)
		above := candidates[i]
		for _, p := range candidates[i+1:] {
			weights[p.ID] *= 1 - repetition(cosine(centres[above.ID], centres[p.ID]), p.Category == above.Category)
		}
	}
	return candidates[:most]
}

// repetition is how much of one problem another has already said, from 0 to 1.
func repetition(cosine float64, sameCategory bool) float64 {
	// Unrelated complaints have cosines of up to about this. Across categories, a shared noun is enough to raise it.
	unrelated, most := 0.35, 1.0
	if !sameCategory {
		unrelated, most = 0.55, 0.5
	}
	return most * max(0, cosine-unrelated) / (1 - unrelated)
}

// cosine takes two vectors of length 1. It is 0 if either is missing.
func cosine(a, b []float64) float64 {
	if len(a) != len(b) {
		return 0
	}
	return floats.Dot(a, b)
}
