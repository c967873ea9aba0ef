// Package turning finds the days around which a product's rating, or its share of complaints in a category,
// changed and stayed changed.
package turning

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"opine/internal/insight/stats"
)

const (
	// Stars is what a point of the rating is of. Any other is of a category.
	Stars = "stars"
	// alpha is the chance of a point in a steady rating, and again that of one in any of the steady categories.
	alpha = 0.012
	// leastStars is the smallest change of a rating that is worth telling.
	leastStars = 0.3
	// leastComplaints is how many a category needs to be tested.
	leastComplaints = 8
	// The time near a point has so many days and reviews on each side, as far as its levels reach.
	nearDays, nearReviews = 56, 500
)

// Day is a product's reviews of one day, or those that name only one month.
type Day struct {
	// First and Last count days since 1970.
	First, Last int
	// Suspects are among the Reviews.
	Reviews, Suspects float64
	Stars             stats.Ratings
	// Complaints counts the reviews that complain, by category.
	Complaints map[string]float64
}

// Point is a turning point.
type Point struct {
	Of string
	// The level before is that from the day Since, and the level after that from Day to Until.
	Since, Day, Until time.Time
	// Earliest and Latest bound the days on which it may well have been.
	Earliest, Latest time.Time
	// Before and After are mean ratings, or shares of all reviews.
	Before, After               float64
	ReviewsBefore, ReviewsAfter uint64
	// Chance is about that of so clear a point in a steady product.
	Chance float64
	// ByMonth is set if the reviews name only their months, so that Day is the first of one.
	ByMonth bool
	Near    Near
}

// Near is the time around a point in which problems are looked for, with its reviews on each side.
type Near struct {
	From, To                    time.Time
	Before, After               uint64
	SuspectBefore, SuspectAfter uint64
}

// Rose reports whether the rating or the share went up.
func (p Point) Rose() bool { return p.After > p.Before }

// Meets reports whether two points may have been within two weeks of each other.
func (p Point) Meets(other Point) bool {
	return !p.Earliest.After(other.Latest.AddDate(0, 0, 14)) && !other.Earliest.After(p.Latest.AddDate(0, 0, 14))
}

// Find returns the turning points in a product's history, the oldest first.
func Find(history []Day) (points []Point) {
	history = evenly(history)
	for _, turn := range stats.Turns(samplesOf(history, Stars), alpha, mattersTo(Stars)) {
		p := newPoint(Stars, turn, 1, history)
		p.Before, p.After = 1+4*p.Before, 1+4*p.After
		points = append(points, p)
	}
	categories := categoriesIn(history, leastComplaints)
	for _, of := range categories {
		for _, turn := range stats.Turns(samplesOf(history, of), alpha/float64(len(categories)), mattersTo(of)) {
			points = append(points, newPoint(of, turn, len(categories), history))
		}
	}
	slices.SortFunc(points, func(a, b Point) int { return cmp.Or(a.Day.Compare(b.Day), cmp.Compare(a.Of, b.Of)) })
	return points
}

// categoriesIn returns those that have at least so many complaints.
func categoriesIn(history []Day, least float64) []string {
	totals := map[string]float64{}
	for _, d := range history {
		for category, n := range d.Complaints {
			totals[category] += n
		}
	}
	maps.DeleteFunc(totals, func(_ string, n float64) bool { return n < least })
	return slices.Collect(maps.Keys(totals))
}

// samplesOf returns the series of the rating, or of a category.
func samplesOf(history []Day, of string) []stats.Sample {
	samples := make([]stats.Sample, len(history))
	for i, d := range history {
		n := min(d.Complaints[of], d.Reviews)
		values := stats.Ratings{Count: d.Reviews, Sum: n, Squares: n}
		// Ratings go from 1 to 5, and the values of a sample from 0 to 1. Scales with half stars start lower.
		if r := d.Stars; of == Stars {
			values = stats.Ratings{
				Count:   r.Count,
				Sum:     max(0, r.Sum-r.Count) / 4,
				Squares: (r.Squares - 2*r.Sum + r.Count) / 16,
			}
		}
		samples[i] = stats.Sample{First: d.First, Last: d.Last, Ratings: values}
	}
	return samples
}

// mattersTo returns the test of whether a change is worth telling. A share must change by 15 in 100, or by half and
// at least 1 in 200.
func mattersTo(of string) func(a, b float64) bool {
	return func(a, b float64) bool {
		low, high := min(a, b), max(a, b)
		if of == Stars {
			return 4*(high-low) >= leastStars
		}
		return high-low >= 0.15 || high >= 1.5*low && high-low >= 0.005
	}
}

func newPoint(of string, t stats.Turn, tests int, history []Day) Point {
	p := Point{
		Of: of, Since: date(t.Before.First), Day: date(t.After.First), Until: date(t.After.Last),
		Earliest: date(t.Earliest), Latest: date(t.Latest), Before: t.Before.Mean(), After: t.After.Mean(),
		ReviewsBefore: uint64(t.Before.Count), ReviewsAfter: uint64(t.After.Count), Chance: t.P * float64(tests),
	}
	at := len(history) - len(since(history, t.After.First))
	p.ByMonth = history[at].First != history[at].Last
	for _, d := range slices.Backward(history[:at]) {
		if d.First < t.Before.First || p.Near.Before >= nearReviews && t.After.First-d.Last > nearDays {
			break
		}
		p.Near.From, p.Near.Before = date(d.First), p.Near.Before+uint64(d.Reviews)
		p.Near.SuspectBefore += uint64(d.Suspects)
	}
	for _, d := range history[at:] {
		if d.Last > t.After.Last || p.Near.After >= nearReviews && d.First-t.After.First >= nearDays {
			break
		}
		p.Near.To, p.Near.After = date(d.Last), p.Near.After+uint64(d.Reviews)
		p.Near.SuspectAfter += uint64(d.Suspects)
	}
	return p
}

// evenly returns a history in order, either by day or by month. It goes by month if a fifth of the reviews
// name only theirs, and otherwise leaves those out.
func evenly(history []Day) (even []Day) {
	var all, monthOnly float64
	for _, d := range history {
		all += d.Reviews
		if d.First != d.Last {
			monthOnly += d.Reviews
		}
	}
	for _, d := range slices.SortedFunc(slices.Values(history), func(a, b Day) int { return a.First - b.First }) {
		if 5*monthOnly >= all {
			day := date(d.First)
			d.First -= day.Day() - 1
			d.Last = Number(day.AddDate(0, 1, -day.Day()))
		} else if d.First != d.Last {
			continue
		}
		if len(even) == 0 || even[len(even)-1].First != d.First {
			even = append(even, Day{First: d.First, Last: d.Last, Complaints: map[string]float64{}})
		}
		sum := &even[len(even)-1]
		sum.Reviews += d.Reviews
		sum.Suspects += d.Suspects
		sum.Stars.Add(d.Stars)
		for category, n := range d.Complaints {
			sum.Complaints[category] += n
		}
	}
	return even
}

const secondsADay = 24 * 60 * 60

// Number counts the days from 1970 to a midnight in UTC.
func Number(day time.Time) int { return int(day.Unix() / secondsADay) }

func date(number int) time.Time { return time.Unix(int64(number)*secondsADay, 0).UTC() }
