package insight

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"opine/internal/insight/stats"
)

// traffic returns five weeks of reviews that end on 2025-04-06. In the last week, product b's fan
// gets worse, a new complaint appears everywhere, and an app version comes out that costs a star.
// A complaint about the fan costs 1.5 stars. One about the lid costs none, but often comes with it.
func traffic() (reviews []review) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 35 * 150 {
		day, r := i/150, review{
			Product: []string{"a", "b", "c"}[i%3], Stars: 4, Attributes: map[string]string{"app": fmt.Sprint(1 + i%2)},
		}
		late, fan, lid := day >= 28, 0.1, 0.05
		r.Day = string(Day("2025-03-03").Add(day))
		if late && r.Product == "b" {
			fan = 0.35
		}
		if rng.Float64() < fan {
			r.Says, r.Stars, lid = "Bad fan. ", r.Stars-1.5, 0.6
		}
		if rng.Float64() < lid {
			r.Says += "Bad lid. "
		}
		if late && rng.Float64() < 0.012 {
			r.Says += "Bad smell. "
		}
		if late && rng.Float64() < 0.2 {
			r.Attributes["app"], r.Stars = "3", r.Stars-1
		}
		r.Stars += rng.Float64() - 0.5
		if rng.IntN(2) == 0 {
			r.Says += fmt.Sprintf("Bad part%d.", rng.IntN(100))
		}
		reviews = append(reviews, r)
	}
	return reviews
}

func TestWhatIsPlantedIsFound(t *testing.T) {
	r, _ := stored(t, traffic()...)
	within := func(what string, e stats.Estimate, want, slack float64) {
		t.Helper()
		if math.Abs(e.Stars-want) > slack || e.Low > e.Stars || e.Stars > e.High {
			t.Errorf("%s is %+v, want %v", what, e, want)
		}
	}

	changes := must(r.Changes(t.Context(), Filter{}))
	var risen []string
	for _, rise := range changes.Rises {
		risen = append(risen, rise.Subject+"|"+rise.Product)
	}
	slices.Sort(risen)
	same(t, "rises", risen, []string{"fan|b", "lid|b", "smell|"})
	fan, week := changes.Rises[0], Filter{From: "2025-03-31", To: "2025-04-06", Products: []string{"b"}}
	same(t, "the fan's share", fan.Now, stats.Share{
		Reviews: must(r.Reviews(t.Context(), week, Search{Subject: "fan"}, 0, 1)).Total, Of: 350,
	})
	same(t, "rises in a steady week", must(r.Changes(t.Context(), Filter{From: "2025-03-24", To: "2025-03-30"})).Rises,
		[]Rise{})

	// In the last week the fan would also take some blame for the app version, which the fit does not know.
	effects := must(r.Stars(t.Context(), Filter{To: "2025-03-30"})).Effects
	same(t, "the most costly", effects[0].Subject, "fan")
	within("the fan's effect", effects[0].PerReview, -1.5, 0.06)
	within("its effect on the mean", effects[0].OnMean, -1.5*float64(effects[0].Reviews)/4200, 0.01)
	within("the lid's effect",
		effects[slices.IndexFunc(effects, func(e Effect) bool { return e.Subject == "lid" })].PerReview, 0, 0.06)

	shift := must(r.Shift(t.Context(), Filter{}, Explaining{}))
	within("the change", *shift.Change, -0.2-1.5*0.25/3, 0.06)
	same(t, "the largest part", shift.Parts[0].Name, "fan")
	within("the fan's part", shift.Parts[0].Estimate, -1.5*0.25/3, 0.05)
	within("what no aspect explains", stats.Estimate{Stars: shift.Unexplained, Low: -1}, -0.2, 0.04)

	shift = must(r.Shift(t.Context(), Filter{}, Explaining{Across: "attribute", Key: "app"}))
	same(t, "the worst version", shift.Parts[0].Name, "3")
	within("its part", shift.Parts[0].Estimate, -0.2, 0.05)
	same(t, "the worst product", must(r.Shift(t.Context(), Filter{}, Explaining{Across: "product"})).Parts[0].Name, "b")
}
