package stats

import (
	"cmp"
	"math"
	"slices"
)

const (
	// leastReviews is how many each side of a turn must have.
	leastReviews = 10
	// A level has stayed if it lasts lastingDays, or lastingDaysSoFar where the series ends on it.
	lastingDays, lastingDaysSoFar = 14, 7
	// maxCandidates bounds the days among which the turns are chosen.
	maxCandidates = 100
	// likelyLoss is how much worse than the best day another may fit, and still be the true one 19 times in 20
	// (Siegmund, 1988).
	likelyLoss = 7.35
)

// Sample is the reviews of one day, or of one month. Each review has a value from 0 to 1: whether it
// complains, or its rating as a share of the scale.
type Sample struct {
	// First and Last number its days.
	First, Last int
	Ratings
}

// Level is what a series held between two turns.
type Level struct {
	First, Last int
	Ratings
}

// Turn is a change of level that has lasted. It is dated on After.First.
type Turn struct {
	Before, After Level
	// Earliest and Latest bound the days on which it may well have been.
	Earliest, Latest int
	// P is about the chance that a steady series shows so clear a turn anywhere.
	P float64
}

// Turns finds where the mean of a series changed and stayed changed. Samples are in the order of their days.
// A steady series has a turn with a chance of about alpha. Levels that matters does not tell apart are one.
//
// The method is seeded binary segmentation (Kovács, Li, Bühlmann and Munk, 2023) on a binomial
// quasi-likelihood. Among the days that it proposes, a penalty for each turn chooses.
func Turns(samples []Sample, alpha float64, matters func(before, after float64) bool) []Turn {
	s, bounds := segment(samples, series.restlessness, alpha, matters)
	return s.turns(bounds)
}

// Restlessness returns how many times more a series' weeks differ than independent reviews would make them.
func Restlessness(samples []Sample) float64 {
	if s := newSeries(withReviews(samples)); s.dispersion > 0 {
		return s.restlessness()
	}
	return 1
}

// OneLevel reports whether some samples have no turn, and returns those that are in no passing spike as a level.
// They may be too few to show their own [Restlessness], so it takes that of their whole series.
func OneLevel(
	samples []Sample, restlessness, alpha float64, matters func(before, after float64) bool,
) (_ Level, is bool) {
	s, bounds := segment(samples, func(series) float64 { return restlessness }, alpha, matters)
	if len(s.samples) == 0 {
		return Level{}, true
	}
	return s.level(0, len(s.samples)), len(bounds) <= 2
}

func withReviews(samples []Sample) []Sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return s.Count == 0 })
}

// segment returns the samples that lasted, and the bounds of their levels.
func segment(
	samples []Sample, restlessness func(series) float64, alpha float64, matters func(before, after float64) bool,
) (_ series, bounds []int) {
	samples = withReviews(samples)
	for {
		s := newSeries(samples)
		if s.all().Count < 2*leastReviews || s.dispersion == 0 {
			return s, nil
		}
		s.dispersion *= restlessness(s)
		penalty := s.penalty(alpha)
		bounds := s.choose(s.candidates(penalty/2), penalty)
		s.refine(bounds)
		if lasting := s.withoutBlips(bounds); len(lasting) < len(samples) {
			samples = lasting
			continue
		}
		return s, s.withoutSlight(bounds, matters)
	}
}

// series answers questions about runs of samples. A run from a to b holds sample a, and not sample b.
type series struct {
	samples []Sample
	// totals[i] adds up the samples before i.
	totals []Ratings
	// dispersion is the variance of a review's value, over that of a coin with the same mean.
	dispersion float64
}

func newSeries(samples []Sample) series {
	s := series{samples: samples, totals: make([]Ratings, len(samples)+1)}
	for i, sample := range samples {
		s.totals[i+1] = s.totals[i]
		s.totals[i+1].Add(sample.Ratings)
	}
	if all := s.all(); 0 < all.Mean() && all.Mean() < 1 && all.around(all.Mean()) > 1e-9*all.Count {
		s.dispersion = all.around(all.Mean()) / all.Count / (all.Mean() * (1 - all.Mean()))
	}
	return s
}

func (s series) all() Ratings { return s.totals[len(s.samples)] }

func (s series) run(a, b int) Ratings {
	from, to := s.totals[a], s.totals[b]
	return Ratings{to.Count - from.Count, to.Sum - from.Sum, to.Squares - from.Squares}
}

// fit is twice the log-likelihood of a run under its own mean.
func (s series) fit(a, b int) float64 {
	r := s.run(a, b)
	mean := r.Mean()
	if mean < 1e-12 || mean > 1-1e-12 {
		return 0
	}
	return 2 * (r.Sum*math.Log(mean) + (r.Count-r.Sum)*math.Log(1-mean)) / s.dispersion
}

// gain is how much better a run fits when it is cut before a sample. Without a change, it is about χ² with one
// degree of freedom.
func (s series) gain(a, cut, b int) float64 { return s.fit(a, cut) + s.fit(cut, b) - s.fit(a, b) }

// restlessness is how many times more one week differs from the next than independent reviews would make it.
// Real reviews come in waves, which are no turns. Only the excess that is beyond chance counts.
func (s series) restlessness() float64 {
	var gains []float64
	previous, start := -1, 0
	for end := 1; end <= len(s.samples); end++ {
		if s.samples[end-1].Last-s.samples[start].First < 6 || s.run(start, end).Count < leastReviews {
			continue
		}
		if previous >= 0 {
			gains = append(gains, s.gain(previous, start, end))
		}
		previous, start = start, end
	}
	if len(gains) < 6 {
		return 1
	}
	// The largest fifth may be turns, and is left out. The rest of χ² has this mean, and about this error.
	slices.Sort(gains)
	const meanOfRest, errorOfOne = 0.438, 1.9
	rest, sum := gains[:len(gains)*4/5], 0.0
	for _, gain := range rest {
		sum += gain
	}
	return max(1, sum/float64(len(rest))/meanOfRest-2*errorOfOne/math.Sqrt(float64(len(gains))))
}

// chance approximates how often the best cut of a steady series gains so much (James, James and Siegmund, 1987).
func (s series) chance(gain float64) float64 {
	z := math.Sqrt(max(1, gain))
	density := math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
	cuts := min(s.all().Count/leastReviews, float64(len(s.samples)))
	return min(1, density*(z*2*math.Log(max(1, cuts-1))+2/z))
}

// penalty returns the gain that a steady series passes with a chance of alpha.
func (s series) penalty(alpha float64) float64 {
	gain := 4.0
	for s.chance(gain) > alpha {
		gain += 0.05
	}
	return gain
}

// allows reports whether a cut leaves enough reviews on both sides.
func (s series) allows(a, cut, b int) bool {
	return min(s.totals[cut].Count-s.totals[a].Count, s.totals[b].Count-s.totals[cut].Count) >= leastReviews
}

// bestCut returns the cut of a run with the largest CUSUM statistic, which is far quicker to compute than its
// gain. The gain is zero if the run has too few reviews.
func (s series) bestCut(a, b int) (best int, gain float64) {
	whole, largest := s.run(a, b), 0.0
	mean := whole.Mean()
	for cut := a + 1; cut < b; cut++ {
		count, sum := s.totals[cut].Count-s.totals[a].Count, s.totals[cut].Sum-s.totals[a].Sum
		cusum := (sum - mean*count) * (sum - mean*count) / (count * (whole.Count - count))
		if cusum > largest && s.allows(a, cut, b) {
			best, largest = cut, cusum
		}
	}
	if best == 0 {
		return 0, 0
	}
	return best, s.gain(a, best, b)
}

// gains has that of cutting a run before each of its samples, and zero where no cut is allowed.
func (s series) gains(a, b int) []float64 {
	gains := make([]float64, b-a)
	for cut := a + 1; cut < b; cut++ {
		if s.allows(a, cut, b) {
			gains[cut-a] = s.gain(a, cut, b)
		}
	}
	return gains
}

// candidates returns both ends of the series and, between them, the best cuts of its seeded intervals: the
// whole, its halves, its quarters and so on, each also shifted by half its length.
func (s series) candidates(leastGain float64) []int {
	n, gains := len(s.samples), map[int]float64{}
	for length := n; length >= 4 || length == n; length /= 2 {
		for a := 0; a < n-1; a += max(1, length/2) {
			if cut, gain := s.bestCut(a, min(n, a+length)); gain > leastGain {
				gains[cut] = max(gains[cut], gain)
			}
		}
	}
	var cuts []int
	for cut := range gains {
		cuts = append(cuts, cut)
	}
	slices.SortFunc(cuts, func(a, b int) int { return cmp.Or(cmp.Compare(gains[b], gains[a]), a-b) })
	cuts = append(cuts[:min(len(cuts), maxCandidates)], 0, n)
	slices.Sort(cuts)
	return cuts
}

// choose returns the candidates whose runs fit best, less a penalty for each. They include both ends.
func (s series) choose(candidates []int, penalty float64) (bounds []int) {
	best, previous := make([]float64, len(candidates)), make([]int, len(candidates))
	for i := 1; i < len(candidates); i++ {
		best[i] = math.Inf(-1)
		for j, start := range candidates[:i] {
			score := best[j] + s.fit(start, candidates[i]) - penalty
			if score > best[i] && s.run(start, candidates[i]).Count >= leastReviews {
				best[i], previous[i] = score, j
			}
		}
	}
	for i := len(candidates) - 1; i > 0; i = previous[i] {
		bounds = append(bounds, candidates[i])
	}
	bounds = append(bounds, 0)
	slices.Reverse(bounds)
	return bounds
}

// refine moves each cut to the median of its likelihood between its neighbours. That is less often far from
// the truth than the single best day is.
func (s series) refine(bounds []int) {
	for i := 1; i < len(bounds)-1; i++ {
		gains := s.gains(bounds[i-1], bounds[i+1])
		best, sum, sums := slices.Max(gains), 0.0, make([]float64, len(gains))
		for j, gain := range gains {
			if gain > 0 {
				sum += math.Exp((gain - best) / 2)
			}
			sums[j] = sum
		}
		if median, _ := slices.BinarySearch(sums, sum/2); best > 0 {
			bounds[i] = bounds[i-1] + median
		}
	}
}

// withoutBlips returns the samples of the levels that lasted. An outage of three days is no turn.
func (s series) withoutBlips(bounds []int) (lasting []Sample) {
	for i := 1; i < len(bounds); i++ {
		level, needed := s.level(bounds[i-1], bounds[i]), lastingDays
		if i == len(bounds)-1 {
			needed = lastingDaysSoFar
		}
		if level.Last-level.First+1 >= needed {
			lasting = append(lasting, s.samples[bounds[i-1]:bounds[i]]...)
		}
	}
	return lasting
}

// withoutSlight takes away the cuts whose change does not matter, the weakest first.
func (s series) withoutSlight(bounds []int, matters func(before, after float64) bool) []int {
	for {
		weakest, least := 0, math.Inf(1)
		for i := 1; i < len(bounds)-1; i++ {
			a, cut, b := bounds[i-1], bounds[i], bounds[i+1]
			if gain := s.gain(a, cut, b); gain < least && !matters(s.run(a, cut).Mean(), s.run(cut, b).Mean()) {
				weakest, least = i, gain
			}
		}
		if weakest == 0 {
			return bounds
		}
		bounds = slices.Delete(bounds, weakest, weakest+1)
	}
}

func (s series) level(a, b int) Level {
	return Level{s.samples[a].First, s.samples[b-1].Last, s.run(a, b)}
}

func (s series) turns(bounds []int) (turns []Turn) {
	for i := 1; i < len(bounds)-1; i++ {
		a, cut, b := bounds[i-1], bounds[i], bounds[i+1]
		gains := s.gains(a, b)
		best, first, last := slices.Max(gains), cut, cut
		for j, gain := range gains {
			if gain > max(0, best-likelyLoss) {
				first, last = min(first, a+j), max(last, a+j)
			}
		}
		turns = append(turns, Turn{
			Before: s.level(a, cut), After: s.level(cut, b),
			Earliest: s.samples[first-1].Last + 1, Latest: s.samples[last].First, P: s.chance(best),
		})
	}
	return turns
}
