package insight

import (
	"cmp"
	"context"
	"math"
	"slices"

	"opine/internal/insight/stats"
)

const (
	// groupsShown is how many values get a part of their own, those that account for most. The rest share one.
	groupsShown = 12
	// maxGroups bounds how many values are weighed. Those with the most ratings are kept.
	maxGroups = 20_000
)

// Explaining says what a change in the mean rating is to be divided among.
type Explaining struct {
	Across     string `query:"across" enum:"product,source,language,attribute" doc:"Divides among these, in place of subjects"`
	Key        string `query:"key" doc:"The attribute's name"`
	BeforeFrom Day    `query:"before_from" format:"date" doc:"With before_to, the earlier period. By default it is that of the overview"`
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
	ID   string `json:"id" doc:"What to keep in a link to a subject"`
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
	Named       []string        `json:"named" doc:"The subjects that are not among all others, also those without a part"`
}

// Shift says what accounts for the change in rating between two periods.
func (r Reader) Shift(ctx context.Context, f Filter, e Explaining) (Shift, error) {
	s := Shift{Periods: Periods{TurningPoints: []TurningPoint{}}, Parts: []Part{}, Named: []string{}}
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return s, err
	}
	c, err := q.calendar(ctx)
	w := c.window()
	if err != nil || w == (Window{}) {
		return s, err
	}
	w.Before = Period{cmp.Or(e.BeforeFrom, w.Before.From), cmp.Or(e.BeforeTo, w.Before.To)}
	now, before := w.Now, w.Before
	if err := before.check(); err != nil {
		return s, err
	} else if before.From <= now.To && now.From <= before.To && now.From != firstDay {
		return s, badQuestion("the two periods overlap: the later one is %s to %s", now.From, now.To)
	}
	s.Periods, q = c.periods(w), q.comparing(now, before)

	var all stats.Group
	var parts []Part
	if e.Across == "" {
		all, parts, s.Named, err = q.subjectParts(ctx)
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
func (q query) subjectParts(ctx context.Context) (all stats.Group, parts []Part, named []string, _ error) {
	m, err := q.fitRatings(ctx)
	all = stats.Group{Now: m.now.all, Before: m.before.all}
	if err != nil || min(all.Now.Count, all.Before.Count) == 0 {
		return all, nil, []string{}, err
	}
	for i, subject := range m.subjects {
		side := func(r ratedReviews) Side {
			return Side{Negative: uint64(r.having[2*i]), Positive: uint64(r.having[2*i+1])}
		}
		part := Part{Name: subject, ID: q.title(subject).ID, Now: side(m.now), Before: side(m.before)}
		effect := m.Part([]int{2 * i, 2*i + 1}, recentBit, len(m.subjects))
		if effect != nil && (part.Now != Side{} || part.Before != Side{}) {
			part.Estimate = *effect
			parts = append(parts, part)
		}
	}
	return all, parts, m.named(), nil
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
	var g stats.Group
	fields := []any{
		&g.Name, &g.Now.Count, &g.Now.Sum, &g.Now.Squares, &g.Before.Count, &g.Before.Sum, &g.Before.Squares,
	}
	err = q.by(ByAspect).with("key", e.Key).with("limit", maxGroups).each(ctx, "groups.sql", fields, func() {
		groups = append(groups, g)
	})
	all, shown := stats.Split(groups, groupsShown)
	for _, p := range shown {
		parts = append(parts, Part{Name: p.Name, Estimate: p.Estimate, Now: side(p.Now), Before: side(p.Before)})
	}
	return all, parts, err
}
