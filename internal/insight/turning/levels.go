package turning

import (
	"slices"

	"opine/internal/insight/stats"
)

// Searching a product's whole history costs a row for each of its days. Most arrivals only prolong the level that
// each series is on, which the last months are enough to show. Anything else leads to a whole search.

const (
	// recentDays is how many stay open to change after a whole search. Once they are mostRecentDays, another follows.
	recentDays, mostRecentDays = 120, 365
	// mostGrowth is how far a product's reviews may grow until the next whole search, which makes its points surer.
	mostGrowth = 1.1
	// A change is worth a whole search even if it is doubt times as likely to be chance as a point may be.
	doubt = 3
)

// levels is what a whole search leaves for the next one to go on from.
type levels struct {
	// From is the first of the recent days.
	From int
	// Reviews counts all at the time of the whole search, and Earlier those before From.
	Reviews, Earlier float64
	// Series has the level of the rating and of each category. Under "" is that of a category without complaints.
	Series map[string]lastLevel
}

// lastLevel is the time since a series' last point, or all of it.
type lastLevel struct {
	First int
	// Earlier adds up its days before From, and Lasting all of them that are in no passing spike.
	Earlier, Lasting stats.Ratings
	// These set the test for a change in its recent days.
	Restlessness, Alpha float64
}

// newLevels takes a whole history and its points. It returns nil unless the history goes by day.
func newLevels(history []Day, points []Point, from int) *levels {
	days := evenly(history)
	if len(days) == 0 || days[0].First != days[0].Last {
		return nil
	}
	l := &levels{From: from, Series: map[string]lastLevel{}}
	for _, d := range history {
		if l.Reviews += d.Reviews; d.First < from {
			l.Earlier += d.Reviews
		}
	}
	recent, tested := since(days, from), len(categoriesIn(days, leastComplaints))
	for _, of := range append(categoriesIn(days, 1), Stars, "") {
		s := lastLevel{
			First:        days[0].First,
			Restlessness: stats.Restlessness(samplesOf(days, of)),
			Alpha:        doubt * alpha,
		}
		if of != Stars {
			s.Alpha /= float64(max(1, tested))
		}
		if i := lastPoint(points, of); i >= 0 {
			s.First = Number(points[i].Day)
		}
		for _, sample := range samplesOf(since(days[:len(days)-len(recent)], s.First), of) {
			s.Earlier.Add(sample.Ratings)
		}
		lasting, _ := s.through(recent, of, from)
		s.Lasting = lasting.Ratings
		l.Series[of] = s
	}
	return l
}

// through returns the level up to the last of the recent days, and whether it is still one. All its earlier days
// are one sample.
func (s lastLevel) through(recent []Day, of string, from int) (_ stats.Level, holds bool) {
	earlier := stats.Sample{First: s.First, Last: from - 1, Ratings: s.Earlier}
	samples := append([]stats.Sample{earlier}, samplesOf(since(recent, s.First), of)...)
	return stats.OneLevel(samples, s.Restlessness, s.Alpha, mattersTo(of))
}

// mayHold reports whether only recent days have changed, and none that a point's date and problems rest on.
func (l *levels) mayHold(points []Point, firstChanged, latest int) bool {
	return l != nil && firstChanged >= l.From && latest-l.From <= mostRecentDays &&
		!slices.ContainsFunc(points, func(p Point) bool {
			return firstChanged <= Number(p.Near.To) || !p.Until.After(p.Near.To)
		})
}

// prolong brings the last point of each series up to date with the recent days, and returns the product's reviews.
// If some series may have turned, it reports false and the levels are of no more use.
func (l *levels) prolong(points []Point, recent []Day) (reviews float64, holds bool) {
	reviews = l.Earlier
	for _, d := range recent {
		reviews += d.Reviews
	}
	if reviews > mostGrowth*l.Reviews || reviews < l.Reviews ||
		slices.ContainsFunc(recent, func(d Day) bool { return d.First != d.Last }) {
		return 0, false
	}
	recent = evenly(recent)
	for _, category := range categoriesIn(recent, 1) {
		if _, known := l.Series[category]; !known {
			l.Series[category] = l.Series[""]
		}
	}
	for of, s := range l.Series {
		now, holds := s.through(recent, of, l.From)
		if !holds {
			return 0, false
		}
		i := lastPoint(points, of)
		if i < 0 {
			continue
		}
		p := &points[i]
		count := float64(p.ReviewsAfter) + now.Count - s.Lasting.Count
		p.After += (excess(of, now.Ratings, p.After) - excess(of, s.Lasting, p.After)) / count
		p.ReviewsAfter, s.Lasting = uint64(count), now.Ratings
		if now.Last >= l.From {
			p.Until = date(now.Last)
		}
		l.Series[of] = s
	}
	return reviews, true
}

// excess returns how far some samples lie above a mean rating or a share, in all.
func excess(of string, r stats.Ratings, mean float64) float64 {
	if of == Stars {
		return r.Count + 4*r.Sum - mean*r.Count
	}
	return r.Sum - mean*r.Count
}

// lastPoint returns the index of a series' latest point, or -1.
func lastPoint(points []Point, of string) int {
	for i, p := range slices.Backward(points) {
		if p.Of == of {
			return i
		}
	}
	return -1
}

// since returns the days from one on. They must be in order.
func since(days []Day, first int) []Day {
	at, _ := slices.BinarySearchFunc(days, first, func(d Day, first int) int { return d.First - first })
	return days[at:]
}
