package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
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
		{"a", ratings(100, 3.5), ratings(100, 4)}, {"b", ratings(50, 4), ratings(50, 4.5)},
		{"c", ratings(30, 2.5), ratings(30, 3)},
	}, 12)
	for _, part := range parts {
		if math.Abs(part.Stars) > 1e-9 || math.Abs(all.Change().Stars+0.5) > 1e-9 {
			t.Errorf("%+v of %+v", part, all.Change())
		}
	}
}

func TestSteadyRatingsLeaveEveryPartGreyNineteenTimesInTwenty(t *testing.T) {
	rng, coloured := rand.New(rand.NewPCG(2, 1)), map[string]int{}
	const trials, subjects, later = 100, 7, 62
	for range trials {
		var patterns []Pattern
		groups := make([]Group, 40)
		for i := range 1000 {
			features, stars := uint64(0), 4.5+0.3*rng.NormFloat64()
			for subject := range subjects {
				if rng.Float64() < 0.2/float64(subject+1) {
					features, stars = features|1<<subject, stars-1.5
				}
			}
			one, group := Ratings{1, stars, stars * stars}, &groups[i%len(groups)]
			if group.Name = fmt.Sprint(i % len(groups)); i < 200 {
				features |= 1 << later
				group.Now.Add(one)
			} else {
				group.Before.Add(one)
			}
			patterns = append(patterns, Pattern{features, one})
		}
		fit, sure := Fit(patterns), false
		for subject := range subjects {
			part := fit.Part([]int{subject}, later, subjects)
			sure = sure || part.Low*part.High > 0
		}
		if sure {
			coloured["subjects"]++
		}
		if _, parts := Split(
			groups,
			12,
		); slices.ContainsFunc(
			parts,
			func(p GroupPart) bool { return p.Low*p.High > 0 },
		) {
			coloured["groups"]++
		}
	}
	t.Logf("of %d runs, some part is coloured in %v", trials, coloured)
	if max(coloured["subjects"], coloured["groups"]) > trials/20 {
		t.Fail()
	}
}

func TestARiseEverywhereIsNotPutDownToTheProductWithTheMostComplaints(t *testing.T) {
	rises, _ := Rises([]Complaints{
		{Now: Share{60, 500}, Before: Share{120, 2000}},
		{Target: Target{Product: "worst"}, Now: Share{30, 100}, Before: Share{70, 400}},
		{Target: Target{Product: "b"}, Now: Share{15, 200}, Before: Share{25, 800}},
		{Target: Target{Product: "c"}, Now: Share{15, 200}, Before: Share{25, 800}},
	}, 0.005)
	if len(rises) != 1 || rises[0].Product != "" {
		t.Errorf("%+v", rises)
	}
}
