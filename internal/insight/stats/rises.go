// Package stats tells a change in reviews from chance, and estimates what goes with a rating.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

const (
	// restLevel is the p-value below which the other products are taken to share a rise.
	restLevel = 0.01
	// maxSources is how many products a rise in all products may be put down to.
	maxSources = 3
	// farSurer is how many times smaller a p-value must be, for its window to be shown in place of the first.
	farSurer = 1000
)

// Share is some reviews out of all.
type Share struct {
	Reviews uint64 `json:"reviews"`
	Of      uint64 `json:"of" doc:"All reviews of the period, with or without a finding"`
}

// Target is what complaints are about: a subject, in one product or in all.
type Target struct {
	// By is how subjects are grouped. It was released under the key "kind".
	By      string `json:"kind" enum:"aspect,category,problem,theme,overall"`
	Subject string `json:"subject"`
	Product string `json:"product" doc:"Empty for all products"`
}

// Complaints are those on a target in two periods.
type Complaints struct {
	Target
	Now    Share `json:"now"`
	Before Share `json:"before"`
	// Window numbers the pair of periods, where several are tested.
	Window int `json:"-"`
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
	if all >= 20 && all <= c.Now.Of && c.Now.Of <= c.Before.Of { // That all fall now has a chance below 2^-20.
		return true
	}
	c.Now.Reviews = min(all, c.Now.Of)
	c.Before.Reviews = all - c.Now.Reviews
	return c.P() < alpha
}

// Reversed swaps the periods, so that a fall is tested as a rise.
func (c Complaints) Reversed() Complaints {
	c.Now, c.Before = c.Before, c.Now
	return c
}

// Rise is complaints that rose beyond chance.
type Rise struct {
	Complaints
	Elsewhere *Share  `json:"elsewhere" required:"false" doc:"Set where a product that is new, or has grown, brought a rise in all products. It is the share now in the others"`
	Chance    float64 `json:"p" doc:"Fisher's exact test on one side, times the number of tests"`
}

// Times is how many times its earlier share the share now is, or that of the other products.
func (r Rise) Times() float64 {
	if r.Elsewhere != nil {
		r.Before = *r.Elsewhere
	}
	return r.Ratio()
}

// Rises returns the complaints that rose beyond chance, the surest first, and how many it tested.
// Where nothing has changed, the chance that it returns any is at most alpha, however many windows there are.
//
// A subject is returned either for the products that its rise lies in, each in one window, or once for all products.
func Rises(all []Complaints, alpha float64) (rises []Rise, tested int) {
	type key struct {
		subject Target
		window  int
	}
	groups := map[key][]Complaints{}
	for _, c := range all {
		k := key{Target{By: c.By, Subject: c.Subject}, c.Window}
		groups[k] = append(groups[k], c)
		if c.testable(alpha) {
			tested++
		}
	}
	var found []Rise
	for _, group := range groups {
		found = append(found, locate(group, float64(tested), alpha)...)
	}
	// A rise that several windows show is kept once.
	doubt := func(r Rise) float64 {
		if r.Window == 0 {
			return r.Chance / farSurer
		}
		return r.Chance
	}
	slices.SortFunc(found, func(a, b Rise) int {
		return cmp.Or(cmp.Compare(doubt(a), doubt(b)), a.Window-b.Window, cmp.Compare(a.Product, b.Product))
	})
	named := map[Target][]string{}
	for _, r := range found {
		subject := Target{By: r.By, Subject: r.Subject}
		products := named[subject]
		if len(products) == 0 || r.Product != "" && products[0] != "" && !slices.Contains(products, r.Product) {
			rises, named[subject] = append(rises, r), append(products, r.Product)
		}
	}
	slices.SortFunc(rises, func(a, b Rise) int {
		return cmp.Or(cmp.Compare(a.Chance, b.Chance),
			cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Product, b.Product))
	})
	return rises, tested
}

// locate returns where the complaints on one subject rose in one window: in some products, in all, or nowhere.
func locate(group []Complaints, tests, alpha float64) (rises []Rise) {
	var general *Rise
	var others []Complaints
	for _, c := range group {
		rise := Rise{Complaints: c, Chance: 1}
		if c.Ratio() > 1 {
			rise.Chance = c.P() * max(1, tests)
		}
		switch {
		case rise.Chance >= alpha && c.Product != "":
			others = append(others, c)
		case rise.Chance >= alpha:
		case c.Product == "":
			general = &rise
		default:
			rises = append(rises, rise)
		}
	}
	if general == nil {
		return rises
	}
	rest := general.Complaints
	for _, rise := range rises {
		rest = rest.without(rise.Complaints)
	}
	if len(rises) > 0 && rest.P() >= restLevel {
		return rises
	}
	// A new product has no earlier share to rise from. It is named if the rise is gone without it.
	excess := func(c Complaints) float64 { return c.Now.Beyond(general.Before) }
	slices.SortFunc(others, func(a, b Complaints) int {
		return cmp.Or(cmp.Compare(excess(b), excess(a)), cmp.Compare(a.Product, b.Product))
	})
	for _, c := range others[:min(len(others), maxSources)] {
		rest = rest.without(c)
		if standsOut := (Complaints{Now: c.Now, Before: rest.Now}).P()*float64(len(others)) < restLevel; !standsOut {
			break
		}
		rises = append(rises, Rise{c, &rest.Now, general.Chance})
		if rest.P() >= restLevel && 3*rest.Now.Beyond(rest.Before) <= excess(general.Complaints) {
			return rises
		}
	}
	return []Rise{*general}
}

func (c Complaints) without(part Complaints) Complaints {
	c.Now, c.Before = c.Now.Without(part.Now), c.Before.Without(part.Before)
	return c
}

// With adds other reviews.
func (s Share) With(more Share) Share { return Share{s.Reviews + more.Reviews, s.Of + more.Of} }

// Without takes some of the reviews away.
func (s Share) Without(part Share) Share {
	return Share{s.Reviews - min(s.Reviews, part.Reviews), s.Of - min(s.Of, part.Of)}
}

// Beyond is how many more reviews the share has than it would at a usual one.
func (s Share) Beyond(usual Share) float64 {
	return float64(s.Reviews) - float64(s.Of)*float64(usual.Reviews)/float64(max(1, usual.Of))
}
