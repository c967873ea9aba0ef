package insight

import (
	"cmp"
	"context"
	"slices"

	"opine/internal/insight/stats"
)

const (
	// starSubjects is how many subjects get effects of their own. A regression has 63 features: two for
	// each of these, two for all other subjects together, and recentBit.
	starSubjects = 30
	// recentBit is the feature of the reviews in the recent period.
	recentBit = stats.Features - 1
	// leastRatings is what an effect needs to be shown.
	leastRatings = 5
)

// Effect is what goes with an opinion on a subject, where a review's other opinions are the same.
type Effect struct {
	Subject   string         `json:"subject" doc:"Empty for all subjects that are not named"`
	ID        string         `json:"id" doc:"What to keep in a link"`
	Sentiment string         `json:"sentiment" enum:"positive,negative"`
	Reviews   uint64         `json:"reviews" doc:"Rated reviews with this opinion"`
	PerReview stats.Estimate `json:"per_review"`
	OnMean    stats.Estimate `json:"on_mean" doc:"The effect on one review, times the share of rated reviews that have it"`
}

// Stars is what goes with high and low ratings. It shows association, and not cause.
type Stars struct {
	Rated   uint64   `json:"rated"`
	Mean    float64  `json:"mean"`
	Effects []Effect `json:"effects" doc:"The most costly first. Opinions that only occur together cannot be told apart, and are left out"`
	Named   []string `json:"named" doc:"The subjects that are not among all others, also those whose effects are left out"`
}

// Stars fits the ratings of the chosen reviews to their complaints and praise.
func (r Reader) Stars(ctx context.Context, f Filter) (Stars, error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return Stars{}, err
	}
	return q.stars(ctx)
}

func (q query) stars(ctx context.Context) (Stars, error) {
	s := Stars{Effects: []Effect{}, Named: []string{}}
	m, err := q.during("now", q.chosen()).during("before", q.chosen()).fitRatings(ctx)
	if err != nil || m.now.all.Count == 0 {
		return s, err
	}
	s.Rated, s.Mean, s.Named = uint64(m.now.all.Count), m.now.all.Mean(), m.named()
	for bit, reviews := range m.now.having[:2*len(m.subjects)] {
		perReview, onMean := m.Effect(map[int]float64{bit: 1}),
			m.Effect(map[int]float64{bit: reviews / m.now.all.Count})
		if reviews >= leastRatings && perReview != nil {
			sentiment := "negative"
			if bit%2 == 1 {
				sentiment = "positive"
			}
			subject := m.subjects[bit/2]
			s.Effects = append(s.Effects,
				Effect{subject, q.title(subject).ID, sentiment, uint64(reviews), *perReview, *onMean})
		}
	}
	slices.SortStableFunc(s.Effects, func(a, b Effect) int { return cmp.Compare(a.OnMean.Stars, b.OnMean.Stars) })
	return s, nil
}

// ratingFit is a regression on two features for each subject. The subject at place i has bit 2i for a
// complaint, and bit 2i+1 for praise.
type ratingFit struct {
	*stats.Regression
	// subjects ends with "", for all others.
	subjects    []string
	now, before ratedReviews
}

// named returns the subjects that have features of their own.
func (m ratingFit) named() []string { return m.subjects[:len(m.subjects)-1] }

type ratedReviews struct {
	all stats.Ratings
	// having counts the reviews with each feature.
	having [stats.Features]float64
}

func (r *ratedReviews) add(p stats.Pattern) {
	r.all.Add(p.Ratings)
	for bit := range r.having {
		r.having[bit] += float64(p.Features>>bit&1) * p.Count
	}
}

// fitRatings reads the periods that the query has bound as now and before.
func (q query) fitRatings(ctx context.Context) (m ratingFit, _ error) {
	top, _, err := q.subjects(ctx, Ranking{Limit: starSubjects}, Window{})
	if err != nil {
		return m, err
	}
	for _, s := range top {
		m.subjects = append(m.subjects, s.Name)
	}
	var patterns []stats.Pattern
	var p stats.Pattern
	var recent bool
	err = q.withFeatures(m.subjects).
		each(ctx, "patterns.sql", []any{&p.Features, &recent, &p.Count, &p.Sum, &p.Squares}, func() {
			if recent {
				p.Features |= 1 << recentBit
				m.now.add(p)
			} else {
				m.before.add(p)
			}
			patterns = append(patterns, p)
		})
	m.subjects, m.Regression = append(m.subjects, ""), stats.Fit(patterns)
	return m, err
}

// withFeatures binds the feature of each code of some subjects, and that of other subjects by a code's last byte.
func (q query) withFeatures(subjects []string) query {
	codes, features, ofEndings := []uint64{}, []uint64{}, make([]uint64, 256)
	keys := q.keysOf(subjects)
	for rank := uint64(1); rank <= 3; rank++ {
		for praise, sentiment := range []uint64{negativeBits, positiveBits} {
			for place, key := range keys {
				codes, features = append(codes, key+4*rank+sentiment), append(features, 1<<(2*place+praise))
			}
			ofEndings[uint8(subjectKey(q.By, ""))+uint8(4*rank+sentiment)] = 1 << (2*len(keys) + praise)
		}
	}
	return q.with("codes", codes).with("code_features", features).with("ending_features", ofEndings)
}
