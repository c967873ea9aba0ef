package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPIsFishersExactTest(t *testing.T) {
	for c, want := range map[Complaints]float64{
		{Now: Share{3, 4}, Before: Share{1, 4}}:                       17.0 / 70, // The lady tasting tea.
		{Now: Share{4, 4}, Before: Share{0, 4}}:                       1.0 / 70,
		{Now: Share{0, 50}, Before: Share{9, 50}}:                     1,
		{Now: Share{5, 10}, Before: Share{0, 0}}:                      1,
		{Now: Share{1000, 1_000_000}, Before: Share{90_000, 1e6}}:     1,
		{Now: Share{90_000, 1_000_000}, Before: Share{1000, 1000000}}: 0,
	} {
		if got := c.P(); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("%+v: %v, want %v", c, got, want)
		}
	}
}

func TestIntervalsHoldTheTruthNineteenTimesInTwenty(t *testing.T) {
	rng, held := rand.New(rand.NewPCG(1, 1)), 0
	const trials = 300
	for range trials {
		var patterns []Pattern
		for range 200 {
			features, stars := uint64(0), 4+0.3*rng.NormFloat64()
			if rng.Float64() < 0.2 {
				features, stars = 1, stars-1+rng.NormFloat64() // Ratings with the complaint vary more.
			}
			patterns = append(patterns, Pattern{features, Ratings{1, stars, stars * stars}})
		}
		if e := Fit(patterns).Effect(map[int]float64{0: 1}); e.Low < -1 && -1 < e.High {
			held++
		}
	}
	if share := float64(held) / trials; share < 0.91 || share > 0.985 {
		t.Errorf("they held it in %.3f", share)
	}
}

func TestFeaturesThatOnlyOccurTogetherGetNoEffectOfTheirOwn(t *testing.T) {
	r := Fit([]Pattern{{0, Ratings{10, 40, 170}}, {0b11, Ratings{10, 20, 50}}})
	if alone, both := r.Effect(map[int]float64{0: 1}), r.Effect(map[int]float64{0: 1, 1: 1}); alone != nil ||
		math.Abs(both.Stars+2) > 1e-9 {
		t.Errorf("alone %+v, both %+v", alone, both)
	}
}

func TestAFallThatAllGroupsShareIsBlamedOnNone(t *testing.T) {
	ratings := func(count, mean float64) Ratings { return Ratings{count, count * mean, count * (mean*mean + 1)} }
	all, parts := Split([]Group{
		{ratings(100, 3.5), ratings(100, 4)}, {ratings(50, 4), ratings(50, 4.5)}, {ratings(30, 2.5), ratings(30, 3)},
	})
	for _, part := range parts {
		if math.Abs(part.Stars) > 1e-9 || math.Abs(all.Change().Stars+0.5) > 1e-9 {
			t.Errorf("%+v of %+v", part, all.Change())
		}
	}
}
