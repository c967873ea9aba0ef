package detect

import (
	"math"
	"sort"
)

const (
	// longest is the most days that one piece of evidence spans. What lasts longer is the product's new normal.
	longest = 92
	// around is how many days before and after a stretch show what is usual.
	around = 180
	// Reach is how far, in days, a review can change what is suspect.
	Reach = longest + around
)

// calendar has a product's days in order, with running totals.
type calendar struct {
	days []Day
	// The totals at i are those of the days before days[i].
	reviews, rated []Tones
	unlisted       []int
}

func newCalendar(days []Day) calendar {
	c := calendar{days: days, reviews: []Tones{{}}, rated: []Tones{{}}, unlisted: []int{0}}
	for i, d := range days {
		c.reviews = append(c.reviews, c.reviews[i].plus(d.Reviews))
		c.rated = append(c.rated, c.rated[i].plus(d.Rated))
		c.unlisted = append(c.unlisted, c.unlisted[i]+d.Unlisted)
	}
	return c
}

// stretch is the days of a calendar from one index until another.
type stretch struct{ from, to int }

func (s stretch) sum(totals []Tones) Tones { return totals[s.to].minus(totals[s.from]) }

func (s stretch) overlaps(other stretch) bool { return s.from < other.to && other.from < s.to }

// length returns how many days a stretch spans, with those that have no review.
func (c calendar) length(s stretch) int { return c.days[s.to-1].LastDay - c.days[s.from].Day + 1 }

// widened returns a stretch with the days around it.
func (c calendar) widened(s stretch) stretch { return c.widenedBy(s, around) }

func (c calendar) widenedBy(s stretch, days int) stretch {
	index := func(day int) int { return sort.Search(len(c.days), func(i int) bool { return c.days[i].Day >= day }) }
	return stretch{index(c.days[s.from].Day - days), index(c.days[s.to-1].LastDay + days + 1)}
}

// surprise measures how far k of n is above k0 of n0, and is 0 if it is not. It is the G statistic:
// chance gives over 16 once in 30,000 times, and over 40 once in 8 billion.
func surprise(k, n, k0, n0 int) float64 {
	if k*n0 <= k0*n {
		return 0
	}
	fit := func(k, n int) float64 { return xLogX(k) + xLogX(n-k) - xLogX(n) }
	return 2 * (fit(k, n) + fit(k0, n0) - fit(k+k0, n+n0))
}

func xLogX(x int) float64 {
	if x <= 0 {
		return 0
	}
	return float64(x) * math.Log(float64(x))
}

func share(k, n int) float64 { return float64(k) / float64(max(1, n)) }
