package versions

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"opine/schemas"
)

// Stars are a free check on a model: the customer has said how the review was meant. Only the clear cases count.
const (
	happyStars   = 4.5
	unhappyStars = 2.5
)

// A fall in agreement is clear if it is this many points, and chance would rarely give it. Products are many,
// so one of them needs more standard errors than all reviews together do.
const (
	clearPoints          = 5
	clearErrors          = 3
	clearErrorsInProduct = 4
)

// Agreement says how one model's findings fit the stars of some reviews.
type Agreement struct {
	Happy            int `json:"happy" doc:"Reviews with five stars"`
	HappyAgreeing    int `json:"happy_agreeing" doc:"Those with more praise than complaints"`
	HappyComplaining int `json:"happy_complaining" doc:"Those with any complaint"`
	Unhappy          int `json:"unhappy" doc:"Reviews with one or two stars"`
	UnhappyAgreeing  int `json:"unhappy_agreeing" doc:"Those with more complaints than praise"`
}

// Reviews returns how many were counted.
func (a Agreement) Reviews() int { return a.Happy + a.Unhappy }

// Percent returns how many of a hundred agree with their stars.
func (a Agreement) Percent() float64 {
	return 100 * float64(a.HappyAgreeing+a.UnhappyAgreeing) / float64(max(1, a.Reviews()))
}

// verdict is what a model found in one review.
type verdict struct{ praise, complaints uint64 }

func verdictOf(r schemas.Result) (v verdict) {
	for _, sentence := range r.Sentences {
		for _, f := range sentence.Findings() {
			v.praise += uint64(count(f.Sentiment == schemas.Positive))
			v.complaints += uint64(count(f.Sentiment == schemas.Negative))
		}
	}
	return v
}

// agreement is that of one review. It is empty for a middling one.
func (v verdict) agreement(stars float64) Agreement {
	switch {
	case stars >= happyStars:
		return Agreement{
			Happy:            1,
			HappyAgreeing:    count(v.praise > v.complaints),
			HappyComplaining: count(v.complaints > 0),
		}
	case stars < unhappyStars:
		return Agreement{Unhappy: 1, UnhappyAgreeing: count(v.complaints > v.praise)}
	}
	return Agreement{}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (a *Agreement) add(other Agreement, times int) {
	a.Happy += times * other.Happy
	a.HappyAgreeing += times * other.HappyAgreeing
	a.HappyComplaining += times * other.HappyComplaining
	a.Unhappy += times * other.Unhappy
	a.UnhappyAgreeing += times * other.UnhappyAgreeing
}

// StarsChange is the agreement of two models with the stars of the same reviews.
type StarsChange struct {
	// Product is empty for all reviews together.
	Product string    `json:"product"`
	A       Agreement `json:"a"`
	B       Agreement `json:"b"`

	// disputed counts the reviews on which the two differ, which is all that chance can move.
	disputed Agreement
}

func (c *StarsChange) add(a, b Agreement, times int) {
	c.A.add(a, times)
	c.B.add(b, times)
	c.disputed.add(Agreement{
		HappyAgreeing:    count(a.HappyAgreeing != b.HappyAgreeing),
		HappyComplaining: count(a.HappyComplaining != b.HappyComplaining),
		UnhappyAgreeing:  count(a.UnhappyAgreeing != b.UnhappyAgreeing),
	}, times)
}

// fall says in what B is clearly worse than A, by McNemar's test, or is empty. Happy and unhappy reviews are judged
// apart, since a model that sees complaints everywhere gains on the one side what it loses on the other.
func (c *StarsChange) fall(bLearntFacts bool) string {
	needed, where := float64(clearErrors), ""
	if c.Product != "" {
		needed, where = clearErrorsInProduct, fmt.Sprintf(" of %.60q", c.Product)
	}
	isClear := func(worse, disputed, of int) bool {
		return worse > 0 && 100*worse >= clearPoints*of && float64(worse) >= needed*math.Sqrt(float64(disputed))
	}
	a, b := c.A, c.B
	switch {
	case isClear(a.HappyAgreeing-b.HappyAgreeing, c.disputed.HappyAgreeing, a.Happy) &&
		(!bLearntFacts || 100*(a.HappyAgreeing-b.HappyAgreeing) >= 3*clearPoints*a.Happy):
		return fmt.Sprintf("of %d five-star reviews%s, those with more praise than complaints go from %d to %d",
			a.Happy, where, a.HappyAgreeing, b.HappyAgreeing)
	case isClear(a.UnhappyAgreeing-b.UnhappyAgreeing, c.disputed.UnhappyAgreeing, a.Unhappy):
		return fmt.Sprintf("of %d reviews%s with one or two stars, "+
			"those with more complaints than praise go from %d to %d",
			a.Unhappy, where, a.UnhappyAgreeing, b.UnhappyAgreeing)
	case isClear(b.HappyComplaining-a.HappyComplaining, c.disputed.HappyComplaining, a.Happy) && !bLearntFacts:
		return fmt.Sprintf("of %d five-star reviews%s, those that complain go from %d to %d",
			a.Happy, where, a.HappyComplaining, b.HappyComplaining)
	}
	return ""
}

// starsCheck gathers the changes of each product, and under "" those of all reviews.
type starsCheck map[string]*StarsChange

// add counts so many reviews that are alike.
func (s starsCheck) add(product string, stars float64, a, b verdict, times int) {
	before, after := a.agreement(stars), b.agreement(stars)
	if before.Reviews() == 0 {
		return
	}
	for _, name := range slices.Compact([]string{"", product}) {
		if s[name] == nil {
			s[name] = &StarsChange{Product: name}
		}
		s[name].add(before, after, times)
	}
}

// changes has that of all reviews first, and then the products in which most reviews stop agreeing.
func (s starsCheck) changes() []StarsChange {
	changes := []StarsChange{}
	for _, c := range s {
		changes = append(changes, *c)
	}
	lost := func(c StarsChange) int {
		return c.A.HappyAgreeing + c.A.UnhappyAgreeing - c.B.HappyAgreeing - c.B.UnhappyAgreeing
	}
	slices.SortFunc(changes, func(x, y StarsChange) int {
		return cmp.Or(count(y.Product == "")-count(x.Product == ""), lost(y)-lost(x), y.A.Reviews()-x.A.Reviews(),
			cmp.Compare(x.Product, y.Product))
	})
	return changes
}

// fall says where B clearly fits the stars worse than A, or is empty. If only B finds facts, it rightly finds
// more complaints in five-star reviews too, so only a far larger fall counts there.
func (s starsCheck) fall(bLearntFacts bool) string {
	for _, c := range s.changes() {
		if fall := c.fall(bLearntFacts); fall != "" {
			return fall
		}
	}
	return ""
}
