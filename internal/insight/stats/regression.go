package stats

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Features is how many a regression can have. One more bit stands for the constant.
const Features = 63

// Ratings sums up the stars of some reviews.
type Ratings struct{ Count, Sum, Squares float64 }

// Add takes in other ratings.
func (r *Ratings) Add(other Ratings) {
	r.Count, r.Sum, r.Squares = r.Count+other.Count, r.Sum+other.Sum, r.Squares+other.Squares
}

// Mean is NaN where there are none.
func (r Ratings) Mean() float64 { return r.Sum / r.Count }

// around returns the sum of the squared distances from a value.
func (r Ratings) around(value float64) float64 {
	return max(0, r.Squares-2*value*r.Sum+value*value*r.Count)
}

// Pattern is the reviews that have just the features whose bits are set.
type Pattern struct {
	Features uint64
	Ratings
}

// Estimate is a number of stars, with its 95% interval. The intervals of a change's parts hold all together.
type Estimate struct {
	Stars float64 `json:"stars"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// estimate gives an interval so wide that, 19 times in 20, all of some number of them hold their truths.
func estimate(stars, variance, freedom float64, together int) Estimate {
	margin := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1-0.025/float64(together)) * math.Sqrt(max(0, variance))
	return Estimate{stars, stars - margin, stars + margin}
}

// Regression is a least-squares fit of stars to features.
type Regression struct {
	weights mat.VecDense
	// seen projects onto the combinations of features that the data can tell apart.
	seen mat.Dense
	// Ratings vary more in some groups than in others, which the robust covariance allows for. It is
	// too small for a feature of few reviews, where the plain one is the safer.
	robust, plain mat.Dense
	freedom       float64
	patterns      []Pattern
}

const size = Features + 1

// Fit returns the regression of patterns, which may repeat.
func Fit(patterns []Pattern) *Regression {
	r, moments, sums, count := &Regression{
		patterns: patterns,
	}, mat.NewDense(
		size,
		size,
		nil,
	), mat.NewVecDense(
		size,
		nil,
	), 0.0
	var set []int
	for _, p := range patterns {
		set, count = p.set(set), count+p.Count
		addSquare(moments, set, p.Count)
		for _, i := range set {
			sums.SetVec(i, sums.AtVec(i)+p.Sum)
		}
	}
	var svd mat.SVD
	if !svd.Factorize(moments, mat.SVDThin) || count == 0 {
		return r
	}
	rank := svd.Rank(1e-11)
	var inverse mat.Dense
	svd.SolveTo(&inverse, mat.NewDiagDense(size, slices.Repeat([]float64{1}, size)), rank)
	r.weights.MulVec(&inverse, sums)
	r.seen.Mul(&inverse, moments)

	spread, residual := mat.NewDense(size, size, nil), 0.0
	for _, p := range patterns {
		set = p.set(set)
		fitted := 0.0
		for _, i := range set {
			fitted += r.weights.AtVec(i)
		}
		residual += p.around(fitted)
		addSquare(spread, set, p.around(fitted))
	}
	r.freedom = count - float64(rank)
	r.robust.Product(&inverse, spread, &inverse)
	r.robust.Scale(count/r.freedom, &r.robust)
	r.plain.Scale(residual/r.freedom, &inverse)
	return r
}

// Effect returns the sum of some features' effects, each times its factor. It is nil where the
// data cannot tell, as for two features that only occur together.
func (r *Regression) Effect(factors map[int]float64) *Estimate {
	stars, variance, known := r.effect(factors)
	if !known {
		return nil
	}
	return new(estimate(stars, variance, r.freedom, 1))
}

// Part returns how far the mean rating moved because some features grew more or less frequent. The feature
// later marks the later period. The interval allows for chance in the effects and in the shares, and for the
// number of parts that are shown. It is nil where Effect is.
func (r *Regression) Part(features []int, later, parts int) *Estimate {
	if r.freedom < 1 {
		return nil
	}
	// Each period's Ratings are of the stars that these features add to a review.
	var periods [2]Ratings
	var having [2][size]float64
	for _, p := range r.patterns {
		period, stars := p.Features>>later&1, 0.0
		for _, feature := range features {
			if p.Features>>feature&1 == 1 {
				stars += r.weights.AtVec(feature)
				having[period][feature] += p.Count
			}
		}
		periods[period].Add(Ratings{p.Count, p.Count * stars, p.Count * stars * stars})
	}
	before, now, both := periods[0], periods[1], periods[0]
	both.Add(now)
	changes := map[int]float64{}
	for _, feature := range features {
		changes[feature] = having[1][feature]/now.Count - having[0][feature]/before.Count
	}
	stars, variance, known := r.effect(changes)
	if !known {
		return nil
	}
	// A feature that one period lacks by chance has no spread there, which the pooled spread allows for.
	spread := func(r Ratings) float64 { return r.around(r.Mean()) / r.Count }
	variance += max(spread(now)/now.Count+spread(before)/before.Count, spread(both)*(1/now.Count+1/before.Count))
	return new(estimate(stars, variance, r.freedom, parts))
}

func (r *Regression) effect(factors map[int]float64) (stars, variance float64, known bool) {
	if r.freedom < 1 {
		return 0, 0, false
	}
	asked, seen := mat.NewVecDense(size, nil), mat.VecDense{}
	for feature, factor := range factors {
		asked.SetVec(feature, factor)
	}
	seen.MulVec(&r.seen, asked)
	return mat.Dot(asked, &r.weights), max(mat.Inner(asked, &r.robust, asked), mat.Inner(asked, &r.plain, asked)),
		mat.EqualApprox(&seen, asked, 1e-6)
}

// set lists the pattern's features and the constant, in a buffer.
func (p Pattern) set(buffer []int) []int {
	buffer = buffer[:0]
	for left := p.Features | 1<<Features; left != 0; left &= left - 1 {
		buffer = append(buffer, bits.TrailingZeros64(left))
	}
	return buffer
}

func addSquare(m *mat.Dense, set []int, weight float64) {
	for _, i := range set {
		row := m.RawRowView(i)
		for _, j := range set {
			row[j] += weight
		}
	}
}
