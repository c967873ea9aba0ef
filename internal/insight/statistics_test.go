package insight

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"opine/internal/insight/stats"
)

// week returns a product's reviews of one week, spread over its days. Some of them complain about the battery.
func week(number int, product string, reviews, complaints int) (all []review) {
	for i := range reviews {
		r := review{Product: product, Says: "Good lid.", Stars: 4, Day: string(Day("2025-01-06").Add(7*number + i%7))}
		if i < complaints {
			r.Says = "Bad battery."
		}
		all = append(all, r)
	}
	return all
}

func weeks(from, to int, product string, reviews, complaints int) (all []review) {
	for number := from; number < to; number++ {
		all = append(all, week(number, product, reviews, complaints)...)
	}
	return all
}

func TestARiseInTheLastWeekIsNamedHoweverFewReviewsAWeekHas(t *testing.T) {
	r, _ := stored(t, slices.Concat(
		weeks(16, 20, "five weeks", 65, 2), week(20, "five weeks", 65, 23),
		weeks(0, 20, "twenty weeks", 30, 1), week(20, "twenty weeks", 30, 9),
		weeks(0, 21, "steady", 100, 3))...)
	last := Period{"2025-05-26", "2025-06-01"}
	for product, want := range map[string][]string{
		"": {"five weeks", "twenty weeks"}, "five weeks": {"five weeks"}, "twenty weeks": {"twenty weeks"}, "steady": nil,
	} {
		f := Filter{}.Only(product, "")
		changes := must(r.Changes(t.Context(), f))
		var named []string
		for _, rise := range changes.Rises {
			named = append(named, rise.Product)
			same(t, "the rise's period", rise.Periods.Now, last)
		}
		same(t, "rises under the filter "+product, named, want)

		o, shift := must(r.Overview(t.Context(), f, all, "")), must(r.Shift(t.Context(), f, Explaining{}))
		same(t, "every page's periods", []Period{o.Now.Period, o.Before.Period, shift.Now.Period, shift.Before.Period},
			[]Period{changes.Now.Period, changes.Before.Period, changes.Now.Period, changes.Before.Period})
		if first := o.Trend.Points[0].From; o.Before.From < first {
			t.Errorf("%s: before starts on %s, and the reviews on %s", product, o.Before.From, first)
		}
	}
}

func TestANewProductThatBringsTheComplaintsIsNamed(t *testing.T) {
	r, _ := stored(
		t,
		slices.Concat(weeks(0, 5, "old", 150, 5), weeks(0, 5, "older", 150, 4), week(4, "new", 40, 23))...)
	rises := must(r.Changes(t.Context(), Filter{})).Rises
	if len(rises) != 1 {
		t.Fatalf("%+v", rises)
	}
	same(t, "the rise", []any{rises[0].Product, rises[0].Now, rises[0].Before, rises[0].Elsewhere},
		[]any{"new", stats.Share{Reviews: 23, Of: 40}, stats.Share{}, &stats.Share{Reviews: 9, Of: 300}})
}

func TestTheShopThatFellComesFirstAmongMany(t *testing.T) {
	var reviews []review
	for shop := range 15 {
		reviews = append(reviews, weeks(0, 5, fmt.Sprintf("shop %02d", shop), 14, 0)...)
	}
	for i := range 14 {
		reviews[len(reviews)-1-i].Stars = 1
	}
	r, _ := stored(t, reviews...)
	parts := must(r.Shift(t.Context(), Filter{}, Explaining{Across: "product"})).Parts
	same(
		t,
		"the first part",
		fmt.Sprintf("%s %.2f %t of %d", parts[0].Name, parts[0].Stars, parts[0].High < 0, len(parts)),
		"shop 14 -0.20 true of 13",
	)
}

func TestATrendOfFewReviewsTakesLongerSteps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var reviews []review
	for range 120 {
		reviews = append(reviews, review{Day: string(Day("2020-01-01").Add(rng.IntN(1400)))})
	}
	r, _ := stored(t, reviews...)
	trend := must(r.Overview(t.Context(), Filter{}, all, "")).Trend
	same(t, "by default", []any{trend.Step, trend.Points[1].Period, trend.LeftOut},
		[]any{quarterly, Period{"2020-04-01", "2020-06-30"}, uint64(0)})
	same(t, "as asked", must(r.Overview(t.Context(), Filter{}, all, monthly)).Trend.Step, monthly)
}

func TestBeforeAndAfterAnEventShowsWhatRoseAndWhatFell(t *testing.T) {
	reviews := slices.Concat(weeks(0, 6, "app", 50, 15), weeks(6, 14, "app", 50, 1))
	for i := 6 * 50; i < len(reviews); i += 5 {
		reviews[i+1].Says = "Bad login."
	}
	r, _ := stored(t, reviews...)
	const release = "2025-02-17"
	changes := must(r.ChangesAround(t.Context(), Filter{}, release))
	same(t, "the periods", Window{changes.Now.Period, changes.Before.Period},
		Window{Period{release, "2025-03-18"}, Period{"2025-01-06", "2025-02-16"}})
	if len(changes.Rises) != 1 || len(changes.Falls) != 1 {
		t.Fatalf("%+v", changes)
	}
	same(t, "what moved", []any{changes.Rises[0].Subject, changes.Falls[0].Subject, changes.Falls[0].Before},
		[]any{"login", "battery", stats.Share{Reviews: 90, Of: 300}})

	chosen := Filter{From: "2025-02-10", To: "2025-02-23"}
	changes = must(r.ChangesAround(t.Context(), chosen, release))
	same(t, "a chosen week each", []uint64{changes.Before.Volume.Reviews, changes.Now.Volume.Reviews}, []uint64{50, 50})
	same(t, "a day to come", must(r.ChangesAround(t.Context(), Filter{}, "2100-01-01")).Now.Volume.Reviews, uint64(0))
	for _, day := range []Day{"2025-03-01", "2025-02-30"} {
		if _, err := r.ChangesAround(t.Context(), chosen, day); !errors.Is(err, ErrBadQuestion) {
			t.Errorf("%s: %v", day, err)
		}
	}
}
