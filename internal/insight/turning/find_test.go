package turning

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"opine/internal/insight/stats"
)

// product says how to simulate one.
type product struct {
	days    int
	perWeek float64
	// mean is that of a day's ratings.
	mean func(day int) float64
	// battery is a day's share of complaints about it. Twenty other categories are steady.
	battery func(day int) float64
	// volume multiplies a day's reviews.
	volume func(day int) float64
}

func level(value float64) func(int) float64 { return func(int) float64 { return value } }

// step is one value from a day up to another, and the usual one on all others.
func step(usual, value float64, from, to int) func(int) float64 {
	return func(day int) float64 {
		if from <= day && day < to {
			return value
		}
		return usual
	}
}

// simulate draws ratings as app stores have them: half are all or nothing, so they spread by about 1.4 stars.
func (p product) simulate(seed int) (history []Day) {
	source := rand.NewPCG(uint64(seed), 7)
	rng := rand.New(source)
	for day := range p.days {
		perDay, battery := p.perWeek/7, 0.05
		if p.volume != nil {
			perDay *= p.volume(day)
		}
		if p.battery != nil {
			battery = p.battery(day)
		}
		d := Day{First: day, Last: day, Complaints: map[string]float64{}}
		for range int(distuv.Poisson{Lambda: perDay, Src: source}.Rand()) {
			stars, coins := 1.0, 1+3*rng.IntN(2)
			for range coins {
				if rng.Float64() < (p.mean(day)-1)/4 {
					stars += 4 / float64(coins)
				}
			}
			d.Reviews++
			d.Stars.Add(stats.Ratings{Count: 1, Sum: stars, Squares: stars * stars})
			for i := range 20 {
				if rng.Float64() < 0.2/float64(i+1) {
					d.Complaints[string(rune('a'+i))]++
				}
			}
			if rng.Float64() < battery {
				d.Complaints["battery"]++
			}
		}
		history = append(history, d)
	}
	return history
}

// share returns how many of 100 runs meet a condition.
func (p product) share(meets func([]Point) bool) (n int) {
	for seed := range 100 {
		if meets(Find(p.simulate(seed))) {
			n++
		}
	}
	return n
}

func none(points []Point) bool { return len(points) == 0 }

// only asks for one point of a series, within two weeks of a day.
func only(of string, day int) func([]Point) bool {
	return func(points []Point) bool {
		near, all := 0, 0
		for _, p := range points {
			if p.Of == of {
				all++
				if math.Abs(float64(Number(p.Day)-day)) <= 14 {
					near++
				}
			}
		}
		return near == 1 && all == 1
	}
}

func TestSteadyReviewsHaveNoTurningPointInNineteenRunsOfTwenty(t *testing.T) {
	waves := func(day int) float64 { return 4 + 0.25*rand.New(rand.NewPCG(uint64(day/7), 1)).NormFloat64() }
	for name, p := range map[string]product{
		"20 a week":                  {days: 365, perWeek: 20, mean: level(4.2)},
		"3 a week for four years":    {days: 1460, perWeek: 3, mean: level(3.5)},
		"nearly all one star":        {days: 365, perWeek: 20, mean: level(1.2)},
		"300 a week":                 {days: 120, perWeek: 300, mean: level(4.6)},
		"a week unlike the next":     {days: 210, perWeek: 200, mean: waves},
		"an outage of three days":    {days: 180, perWeek: 40, mean: step(4.2, 1.3, 90, 93), volume: step(1, 8, 90, 93)},
		"five times the volume late": {days: 365, perWeek: 10, mean: level(4), volume: step(1, 5, 300, 365)},
	} {
		quiet := p.share(none)
		t.Logf("%s: none in %d of 100", name, quiet)
		if quiet < 95 {
			t.Fail()
		}
	}
}

func TestAPlantedChangeIsFoundWithinTwoWeeksInNineRunsOfTen(t *testing.T) {
	for name, c := range map[string]struct {
		product
		of  string
		day int
	}{
		"a star, half a year ago": {product{days: 365, perWeek: 20, mean: step(4.2, 3.2, 182, 365)}, Stars, 182},
		"a star, from the middle": {product{days: 182, perWeek: 20, mean: step(3.5, 2.5, 91, 182)}, Stars, 91},
		"a star, a month ago":     {product{days: 210, perWeek: 20, mean: step(4.2, 3.2, 182, 210)}, Stars, 182},
		"battery complaints": {
			product{days: 182, perWeek: 40, mean: level(4), battery: step(0.03, 0.25, 120, 182)}, "battery", 120,
		},
	} {
		found := c.share(only(c.of, c.day))
		t.Logf("%s: found in %d of 100", name, found)
		if found < 90 {
			t.Fail()
		}
	}
}

func TestMostFallsOfAStarShowAfterOnlyTwoWeeks(t *testing.T) {
	found := product{days: 196, perWeek: 20, mean: step(4.5, 3.5, 182, 196)}.share(only(Stars, 182))
	t.Logf("found in %d of 100", found)
	if found < 75 {
		t.Fail()
	}
}
