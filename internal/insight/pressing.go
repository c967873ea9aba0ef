package insight

import "opine/internal/insight/catalogue"

// weight is how pressing a problem is by itself. It starts from the number of reviews that have it.
func (p Priority) weight(centre catalogue.Centre) float64 {
	// Nobody can act on "terrible service", and the specific problems say what was terrible.
	weight := float64(p.Reviews) * max(0.15, 1-1.2*p.Vagueness)
	if len(p.Merged) == 0 && centre.Likeness > 0 {
		// Findings that are little alike often share only a noun, such as "room".
		weight *= min(1, max(0.4, (centre.Likeness-0.3)/0.2))
	}
	if p.Cost != nil {
		// Halfway to the near end of the interval, so that an estimate from few ratings counts for little.
		stars := -(p.Cost.PerReview.Stars + p.Cost.PerReview.High) / 2
		weight *= 1 + min(stars, 2)/2
	}
	switch p.Trend {
	case Rising:
		weight *= 2
	case Falling:
		weight *= 0.75
	}
	return weight
}

// mostPressing returns up to so many problems, in order. A problem stands for the smaller ones that are much like
// it: it gains some of their weight, and they move down. So noise from the street, the corridor and the lift comes up
// as one concern, and ten ways to say "too expensive" do not fill the list.
func mostPressing(candidates []Priority, centres map[string]catalogue.Centre, most int) []Priority {
	weights, repeats := make([]float64, len(candidates)), make([][]float64, len(candidates))
	for i, p := range candidates {
		weights[i] = p.weight(centres[p.ID])
		for _, other := range candidates {
			repeats[i] = append(
				repeats[i],
				repetition(centres[p.ID].Cosine(centres[other.ID]), p.Category == other.Category),
			)
		}
	}
	chosen, taken := []Priority{}, make([]bool, len(candidates))
	for len(chosen) < min(most, len(candidates)) {
		best, highest := 0, -1.0
		for i, p := range candidates {
			gain := 0.0
			for j, other := range candidates {
				if other.Category == p.Category && weights[j] < weights[i] {
					gain += repeats[i][j] * weights[j]
				}
			}
			if score := weights[i] + min(gain, weights[i])/2; !taken[i] && score > highest {
				best, highest = i, score
			}
		}
		for j, repeated := range repeats[best] {
			weights[j] *= 1 - repeated
		}
		chosen, taken[best], weights[best] = append(chosen, candidates[best]), true, 0
	}
	return chosen
}

// repetition is how much of one problem another has already said, from 0 to 1.
func repetition(cosine float64, sameCategory bool) float64 {
	// Unrelated complaints have cosines of up to about this. Across categories, a shared noun is enough to raise it.
	unrelated, most := 0.3, 1.0
	if !sameCategory {
		unrelated, most = 0.55, 0.5
	}
	return most * min(1, max(0, cosine-unrelated)/(1-unrelated))
}
