package insight

import (
	"cmp"
	"context"
	"math"
	"slices"

	"opine/internal/insight/stats"
)

// groupsShown is how many values get a part of their own. The rest share one.
const groupsShown = 12

// Explaining says what a change in the mean rating is to be divided among.
type Explaining struct {
	Across     string `query:"across" enum:"product,source,attribute" doc:"Divides among these, in place of subjects"`
	Key        string `query:"key" doc:"The attribute's name"`
	BeforeFrom Day    `query:"before_from" format:"date" doc:"With before_to, the earlier period. By default it is the like one just before"`
	BeforeTo   Day    `query:"before_to" format:"date"`
}

// Side is a part's rated reviews in one period.
type Side struct {
	Reviews  uint64   `json:"reviews" doc:"Those with the value. Zero for a subject"`
	Mean     *float64 `json:"mean" doc:"Their mean rating"`
	Positive uint64   `json:"positive" doc:"Those that praise the subject"`
	Negative uint64   `json:"negative"`
}

// Part is what one subject or value accounts for.
type Part struct {
	Name string `json:"name" doc:"Empty for all that are not named"`
	stats.Estimate
	Now    Side `json:"now"`
	Before Side `json:"before"`
}

// Shift is a change in the mean rating. The parts and what is unexplained add up to it.
type Shift struct {
	Periods
	Change      *stats.Estimate `json:"change" required:"false" doc:"Null unless both periods have ratings"`
	Parts       []Part          `json:"parts" doc:"The largest first"`
	Unexplained float64         `json:"unexplained"`
}

// Shift says what accounts for the change in rating between two periods.
func (r Reader) Shift(ctx context.Context, f Filter, e Explaining) (Shift, error) {
	s := Shift{Parts: []Part{}}
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return s, err
	}
	c, err := q.calendar(ctx)
	now := c.recent()
	if err != nil || now == (Period{}) {
		return s, err
	}
	before := now.before(1)
	before = Period{cmp.Or(e.BeforeFrom, before.From), cmp.Or(e.BeforeTo, before.To)}
	if err := before.check(); err != nil {
		return s, err
	} else if before.From <= now.To && now.From <= before.To && now.From != firstDay {
		return s, badQuestion("the two periods overlap: the later one is %s to %s", now.From, now.To)
	}
	s.Periods, q = c.periods(now, before), q.comparing(now, before)

	var all stats.Group
	var parts []Part
	if e.Across == "" {
		all, parts, err = q.subjectParts(ctx)
	} else {
		all, parts, err = q.groupParts(ctx, e)
	}
	if err != nil || min(all.Now.Count, all.Before.Count) == 0 {
		return s, err
	}
	s.Change = new(all.Change())
	s.Parts, s.Unexplained = append(s.Parts, parts...), s.Change.Stars
	for _, p := range parts {
		s.Unexplained -= p.Stars
	}
	slices.SortFunc(s.Parts, func(a, b Part) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Stars), math.Abs(a.Stars)), cmp.Compare(a.Name, b.Name))
	})
	return s, nil
}

// subjectParts gives each subject the effects of its complaints and praise, times the changes in their shares.
func (q query) subjectParts(ctx context.Context) (all stats.Group, parts []Part, _ error) {
	m, err := q.fitRatings(ctx)
	all = stats.Group{Now: m.now.all, Before: m.before.all}
	if err != nil || min(all.Now.Count, all.Before.Count) == 0 {
		return all, nil, err
	}
	for i, subject := range m.subjects {
		side := func(r ratedReviews) Side {
			return Side{Negative: uint64(r.having[2*i]), Positive: uint64(r.having[2*i+1])}
		}
		shareChange := func(bit int) float64 {
			return m.now.having[bit]/all.Now.Count - m.before.having[bit]/all.Before.Count
		}
		part := Part{Name: subject, Now: side(m.now), Before: side(m.before)}
		effect := m.Effect(map[int]float64{2 * i: shareChange(2 * i), 2*i + 1: shareChange(2*i + 1)})
		if effect != nil && (part.Now != Side{} || part.Before != Side{}) {
			part.Estimate = *effect
			parts = append(parts, part)
		}
	}
	return all, parts, nil
}

func (q query) groupParts(ctx context.Context, e Explaining) (all stats.Group, parts []Part, err error) {
	if e.Across != "attribute" {
		if q, err = q.across(e.Across); err != nil {
			return all, nil, err
		}
	}
	side := func(r stats.Ratings) Side {
		if r.Count == 0 {
			return Side{}
		}
		return Side{Reviews: uint64(r.Count), Mean: new(r.Mean())}
	}
	var groups []stats.Group
	var name string
	var g stats.Group
	fields := []any{&name, &g.Now.Count, &g.Now.Sum, &g.Now.Squares, &g.Before.Count, &g.Before.Sum, &g.Before.Squares}
	err = q.by(ByAspect).with("key", e.Key).with("limit", groupsShown).each(ctx, "groups.sql", fields, func() {
		groups, parts = append(groups, g), append(parts, Part{Name: name, Now: side(g.Now), Before: side(g.Before)})
	})
	all, estimates := stats.Split(groups)
	for i, estimate := range estimates {
		parts[i].Estimate = estimate
	}
	return all, parts, err
}
