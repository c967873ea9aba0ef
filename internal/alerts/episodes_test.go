package alerts

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"opine/internal/insight"
	"opine/internal/insight/stats"
)

const (
	simulatedAspects, simulatedProducts = 40, 3
	checksPerDay                        = 4
)

// successes draws from the binomial distribution exactly, by the gaps between them.
func successes(rng *rand.Rand, trials, chance float64) (n float64) {
	for at := 0.0; ; n++ {
		at += math.Ceil(rng.ExpFloat64() / -math.Log1p(-chance))
		if at > trials {
			return n
		}
	}
}

// simulate returns the day of each alert. Aspect i draws complaints from 0.1/(i+1) of a product's
// reviews, times a factor. Volume swings threefold within a week.
func simulate(
	seed uint64, days int, reviewsPerDay float64, factor func(day, aspect, product int) float64,
) (alerted map[stats.Target][]int) {
	source := rand.NewPCG(seed, 1)
	type totals [simulatedProducts + 1][simulatedAspects + 1]uint64 // The last of each stands for all.
	running, known := []totals{{}}, episodes{}
	alerted = map[stats.Target][]int{}
	for step := range days * checksPerDay {
		day, sum := step/checksPerDay, running[step]
		for p := range simulatedProducts {
			reviews := distuv.Poisson{
				Lambda: reviewsPerDay / simulatedProducts / checksPerDay * (0.5 + float64(day%7)/6), Src: source,
			}.Rand()
			for a := range simulatedAspects + 1 {
				n := reviews
				if a < simulatedAspects {
					n = successes(rand.New(source), reviews, 0.1/float64(a+1)*factor(day, a, p))
				}
				sum[p][a], sum[simulatedProducts][a] = sum[p][a]+uint64(n), sum[simulatedProducts][a]+uint64(n)
			}
		}
		running = append(running, sum)
		if day < 35 {
			continue
		}
		today := insight.Day("2020-01-01").Add(day)
		windows := windowsUpTo(today)
		at := func(d insight.Day) totals {
			return running[max(0, day+1-insight.Period{From: d, To: today}.Days())*checksPerDay]
		}
		var all []stats.Complaints
		for p, product := range []string{"0", "1", "2", ""} {
			share := func(to, from totals, a int) stats.Share {
				return stats.Share{
					Reviews: to[p][a] - from[p][a], Of: to[p][simulatedAspects] - from[p][simulatedAspects],
				}
			}
			for i, w := range windows {
				middle, first := at(w.Now.From), at(w.Before.From)
				for a := range simulatedAspects {
					all = append(all, stats.Complaints{
						Target: stats.Target{Subject: fmt.Sprint(a), Product: product}, Window: i,
						Now: share(sum, middle, a), Before: share(middle, first, a),
					})
				}
			}
		}
		for _, over := range known.ended(all, today) {
			known[over.Target] = over
		}
		for _, rise := range rises(all) {
			if e, isNews := known.next(rise, windows); isNews {
				known[e.Target], alerted[e.Target] = e, append(alerted[e.Target], day)
			}
		}
	}
	return alerted
}

func TestSteadyTrafficRaisesUnderOneFalseAlertAMonth(t *testing.T) {
	const months = 36
	for _, reviewsPerDay := range []float64{20, 500, 20_000} {
		alerts := 0
		for _, days := range simulate(1, 35+30*months, reviewsPerDay, func(_, _, _ int) float64 { return 1 }) {
			alerts += len(days)
		}
		t.Logf("%v reviews a day: %d false alerts in %d months", reviewsPerDay, alerts, months)
		if alerts >= months/3 {
			t.Fail()
		}
	}
}

func TestEachPlantedJumpIsOneEpisode(t *testing.T) {
	for seed := range uint64(10) {
		alerted := simulate(seed, 220, 500, func(day, aspect, product int) float64 {
			if aspect == 1 && product == 2 && (50 <= day && day < 64 || 150 <= day) {
				return 3
			}
			return 1
		})
		days := slices.Concat(alerted[stats.Target{Subject: "1", Product: "2"}], alerted[stats.Target{Subject: "1"}])
		if len(days) != 2 || days[0]%100 < 50 || days[0]%100 > 55 || days[1]%100 < 50 || days[1]%100 > 55 {
			t.Errorf("seed %d: alerts on days %v", seed, alerted)
		}
	}
}
