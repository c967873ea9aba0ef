package insight

import (
	"cmp"
	"context"
	"slices"
)

const (
	// detailLimit is how many phrases, products and members are read, the most frequent first.
	detailLimit = 200
	// productsShown is how many are named as best, and as worst.
	productsShown = 5
	// priorReviews is how many average reviews a product is ranked as if it also had.
	priorReviews = 10
)

// History is how one subject has fared.
type History struct {
	Tally  Tally  `json:"tally"`
	Volume Volume `json:"volume"`
	Trend  Trend  `json:"trend"`
}

// History returns a subject's trend.
func (r Reader) History(ctx context.Context, f Filter, subject string, step Step) (h History, _ error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return h, err
	}
	c, err := q.calendar(ctx)
	if err != nil {
		return h, err
	}
	h = History{Volume: c.chosen(), Trend: c.trend(step)}
	var p Period
	var counts codeCounts
	err = q.about(subject).
		each(ctx, "trend", append([]any{(*string)(&p.From), (*string)(&p.To)}, counts.fields()...), func() {
			t := counts.tally(func(uint8) bool { return true })
			h.Tally.add(t)
			if point := h.Trend.at(p); point != nil {
				point.Subject.add(t)
			}
		})
	return h, err
}

// Named is the reviews that mention a subject in one way.
type Named struct {
	Name string `json:"name"`
	Tally
}

// Member is a part of a subject.
type Member struct {
	Named
	Label string `json:"label" doc:"What to show a reader"`
}

// Details says how a subject is spoken of, and where.
type Details struct {
	Opinions []Named  `json:"opinions"`
	Members  []Member `json:"members" doc:"A theme's members, or the aspects that a category's or a problem's findings name"`
	Best     []Named  `json:"best" doc:"Products, by net sentiment that is drawn towards the mean where reviews are few"`
	Worst    []Named  `json:"worst"`
	Products []Named  `json:"products" doc:"Those with the most reviews that mention it"`
}

// Details reads the reviews that mention a subject.
func (r Reader) Details(ctx context.Context, f Filter, subject string) (Details, error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return Details{}, err
	}
	var list string
	var n Named
	lists := map[string][]Named{"opinion": {}, "member": {}, "product": {}}
	err = q.about(subject).with("limit", detailLimit).
		each(ctx, "details.sql", append([]any{&list, &n.Name}, n.fields()...), func() {
			lists[list] = append(lists[list], n)
		})
	d := Details{Opinions: lists["opinion"], Members: []Member{}, Products: slices.Clone(lists["product"])}
	for _, member := range lists["member"] {
		d.Members = append(d.Members, Member{member, q.titles().OfMember(member.Name)})
	}
	d.Best, d.Worst = bestAndWorst(lists["product"])
	return d, err
}

func bestAndWorst(products []Named) (best, worst []Named) {
	var all Tally
	for _, p := range products {
		all.add(p.Tally)
	}
	net := func(t Tally) float64 { return float64(t.Positive) - float64(t.Negative) }
	score := func(p Named) float64 {
		return (net(p.Tally) + priorReviews*net(all)/float64(all.Reviews)) / float64(p.Reviews+priorReviews)
	}
	slices.SortStableFunc(products, func(a, b Named) int { return cmp.Compare(score(b), score(a)) })
	half := (len(products) + 1) / 2
	best, worst = products[:min(half, productsShown)], products[max(half, len(products)-productsShown):]
	slices.Reverse(worst)
	return best, worst
}
