// Package stats tells a change in reviews from chance, and estimates what goes with a rating.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// restLevel is the p-value below which the other products are taken to share a rise.
const restLevel = 0.01

// Share is some reviews out of all.
type Share struct {
	Reviews uint64 `json:"reviews"`
	Of      uint64 `json:"of" doc:"All reviews of the period, with or without a finding"`
}

// Target is what complaints are about: a subject, in one product or in all.
type Target struct {
	// By is how subjects are grouped. It was released under the key "kind".
	By      string `json:"kind" enum:"aspect,theme,overall"`
	Subject string `json:"subject"`
	Product string `json:"product" doc:"Empty for all products"`
}

// Complaints are those on a target in two periods.
type Complaints struct {
	Target
	Now    Share `json:"now"`
	Before Share `json:"before"`
}

// Ratio returns how many times its earlier share the share now is. It is infinite for a new complaint.
func (c Complaints) Ratio() float64 {
	return float64(c.Now.Reviews) * float64(c.Before.Of) / (float64(c.Now.Of) * float64(c.Before.Reviews))
}

// P returns the chance of at least so many complaints now, if the share had not changed.
// This is Fisher's exact test, on one side.
func (c Complaints) P() float64 {
	if c.Now.Reviews > c.Now.Of || c.Before.Reviews > c.Before.Of { // Reviews arrived between two counts.
		return 1
	}
	now, before, all := float64(c.Now.Of), float64(c.Before.Of), float64(c.Now.Reviews+c.Before.Reviews)
	k := float64(c.Now.Reviews)
	term := math.Exp(combin.LogGeneralizedBinomial(now, k) +
		combin.LogGeneralizedBinomial(before, all-k) - combin.LogGeneralizedBinomial(now+before, all))
	if term == 0 && !(c.Ratio() > 1) { // It is far out in the other tail.
		return 1
	}
	p := 0.0
	for ; term > p*1e-12; k++ {
		p += term
		term *= (now - k) * (all - k) / ((k + 1) * (before - all + k + 1))
	}
	return min(p, 1)
}

// testable reports whether there are enough complaints for any split of them to be significant.
func (c Complaints) testable(alpha float64) bool {
	all := c.Now.Reviews + c.Before.Reviews
	c.Now.Reviews = min(all, c.Now.Of)
	c.Before.Reviews = all - c.Now.Reviews
	return c.P() < alpha
}

// Rises returns the complaints that rose beyond chance, the surest first, and how many it tested.
// Where nothing has changed, the chance that it returns any is at most alpha.
//
// A subject is returned either for the products that its rise lies in, or once for all products.
func Rises(all []Complaints, alpha float64) (rises []Complaints, tested int) {
	all = slices.DeleteFunc(slices.Clone(all), func(c Complaints) bool { return !c.testable(alpha) })
	general, particular := map[Target]Complaints{}, map[Target][]Complaints{}
	for _, c := range all {
		subject := Target{By: c.By, Subject: c.Subject}
		switch {
		case c.P()*float64(len(all)) >= alpha:
		case c.Product == "":
			general[subject] = c
		default:
			particular[subject] = append(particular[subject], c)
		}
	}
	for subject, c := range general {
		rest := c
		for _, part := range particular[subject] {
			rest.Now, rest.Before = rest.Now.without(part.Now), rest.Before.without(part.Before)
		}
		if len(particular[subject]) == 0 || rest.P() < restLevel {
			particular[subject] = []Complaints{c}
		}
	}
	for _, some := range particular {
		rises = append(rises, some...)
	}
	slices.SortFunc(rises, func(a, b Complaints) int {
		return cmp.Or(cmp.Compare(a.P(), b.P()), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Product, b.Product))
	})
	return rises, len(all)
}

func (s Share) without(part Share) Share {
	return Share{s.Reviews - min(s.Reviews, part.Reviews), s.Of - min(s.Of, part.Of)}
}
