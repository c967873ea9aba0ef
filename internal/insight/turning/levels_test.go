package turning

import (
	"math"
	"slices"
	"testing"
)

// The history arrives week by week. Wherever the levels are said to hold, a whole search must agree.
func TestGoingOnFromTheLevelsGivesWhatAWholeSearchGives(t *testing.T) {
	const known, days = 700, 840
	for name, c := range map[string]struct {
		product
		mostlyHolds bool
	}{
		"steady":          {product{perWeek: 20, mean: level(4.2)}, true},
		"an earlier fall": {product{perWeek: 40, mean: step(4.2, 3.2, 300, days)}, true},
		"an outage after one": {product{perWeek: 40, volume: step(1, 8, 750, 753), mean: func(day int) float64 {
			return min(step(4.6, 3.6, 300, days)(day), step(5, 1.3, 750, 753)(day))
		}}, true},
		"a new fall":     {product{perWeek: 20, mean: step(4.2, 3.2, 760, days)}, false},
		"new complaints": {product{perWeek: 40, mean: level(4), battery: step(0, 0.25, 760, days)}, false},
	} {
		c.days = days
		var rounds, held, differed int
		for seed := range 2 {
			history := c.simulate(seed)
			points := Find(history[:known])
			l := newLevels(history[:known], points, known-recentDays)
			for end := known + 7; end <= days; end += 7 {
				whole, holds := Find(history[:end]), l.mayHold(points, end-7, end)
				if rounds++; holds {
					_, holds = l.prolong(points, history[l.From:end])
				}
				if !holds {
					points, l = whole, newLevels(history[:end], whole, end-recentDays)
					continue
				}
				if held++; !slices.EqualFunc(points, whole, func(a, b Point) bool {
					return a.Of == b.Of && a.Meets(b) && math.Abs(a.After-b.After) < 0.01 &&
						math.Abs(a.Until.Sub(b.Until).Hours()) < 7*24
				}) {
					differed++
					t.Logf("%s, day %d: %+v, against %+v", name, end, points, whole)
				}
			}
		}
		t.Logf("%s: held in %d of %d rounds, and differed in %d", name, held, rounds, differed)
		if differed > 0 || c.mostlyHolds && 2*held < rounds {
			t.Fail()
		}
	}
}
