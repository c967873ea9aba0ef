package insight

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"opine/internal/insight/catalogue"
	"opine/internal/insight/stats"
)

const (
	// contenders is how many of the largest problems are weighed against each other. The rest follow by size.
	contenders = 200
	// asides is how many requests are listed, and how many things that are loved.
	asides = 5
	// similarShown is how many problems are offered for a merge.
	similarShown = 8
)

// The trends of a problem.
const (
	Rising  = "rising"
	Falling = "falling"
	Steady  = "steady"
)

// Listing says how many problems to list.
type Listing struct {
	Limit int `query:"limit" minimum:"1" maximum:"1000" default:"10"`
}

// Priority is a problem, or a group of requests, in the chosen reviews.
type Priority struct {
	catalogue.Problem
	Reviews uint64      `json:"reviews"`
	Now     uint64      `json:"now" doc:"Its reviews in the period now"`
	Before  uint64      `json:"before"`
	Trend   string      `json:"trend" enum:"rising,falling,steady" doc:"Steady is whatever may be chance"`
	Rise    *Rise       `json:"rise" required:"false" doc:"As in /api/changes. Null unless it is rising"`
	InSpans []uint64    `json:"in_spans" doc:"Its reviews in each of the answer's spans"`
	Cost    *Effect     `json:"cost" required:"false" doc:"As in /api/stars. Null unless it clearly costs stars"`
	Worst   *WorstPlace `json:"worst" required:"false" doc:"Null where no product or source stands out"`
	Quotes  []Quote     `json:"quotes"`
}

// Loved is a category that reviews praise.
type Loved struct {
	Category string  `json:"category"`
	Reviews  uint64  `json:"reviews"`
	Quotes   []Quote `json:"quotes"`
}

// Priorities is what to fix first, what is asked for, and what is loved.
type Priorities struct {
	Grouped bool `json:"grouped" doc:"False where the version's model has no categories, and so no problems"`
	// Provisional is known for all reviews, and not for the chosen ones.
	Provisional bool   `json:"provisional" doc:"Many reviews are still being grouped, so the counts will rise"`
	Volume      Volume `json:"volume"`
	// Extent is the days on which the reviews were written. It is zero if none is dated.
	Extent Period `json:"-"`
	Periods
	Spans           []TimeSpan            `json:"spans" doc:"The dated reviews, in up to 12 periods of about as many each"`
	Problems        []Priority            `json:"problems" doc:"The most pressing first"`
	ProblemCount    int                   `json:"problem_count" doc:"Can be more than are listed"`
	Hidden          []catalogue.Reference `json:"hidden" doc:"The problems and requests that users have hidden"`
	Requests        []Priority            `json:"requests"`
	Loved           []Loved               `json:"loved"`
	SeveralProducts bool                  `json:"several_products" doc:"The quotes are about more than one product"`
}

// IsOutcome reports whether a category is of what follows from problems, and not of anything to fix.
func IsOutcome(category string) bool { return category == "overall" || category == "loyalty" }

// Priorities ranks the problems of the chosen reviews. Its figures come from the queries behind the other pages.
func (r Reader) Priorities(ctx context.Context, f Filter, listing Listing) (p Priorities, _ error) {
	f.By = ByProblem
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return p, err
	}
	var provisional bool
	if err := q.each(ctx, "provisional.sql", []any{&provisional}, func() {}); err != nil {
		return p, err
	}
	c, err := q.calendar(ctx)
	if err != nil {
		return p, err
	}
	p = Priorities{
		Volume: c.chosen(), Extent: c.extent(), Periods: c.periods(c.window()), Spans: c.spans(),
		Hidden: []catalogue.Reference{}, Loved: []Loved{}, Provisional: provisional,
	}
	for _, problem := range q.problems.Problems {
		if problem.Hidden {
			p.Hidden = append(p.Hidden, catalogue.Reference{ID: problem.ID, Name: problem.Name})
		}
	}
	e, err := q.evidence(ctx, c)
	if err != nil {
		return p, err
	}
	p.Grouped = len(e.categories) > 0 || len(q.problems.Problems) > 0 || p.Volume.Praising+p.Volume.Complaining == 0
	for _, s := range e.categories {
		if s.Positive > 0 && !IsOutcome(s.Name) && s.Name != "other" && len(p.Loved) < asides {
			p.Loved = append(p.Loved, Loved{Category: s.Name, Reviews: s.Positive})
		}
	}
	problems, requests := e.priorities(q.problems, p.Periods)
	p.ProblemCount = len(problems)
	if p.Volume.Reviews >= enoughReviews { // Among so many, one customer's wish is not what is asked for.
		requests = slices.DeleteFunc(requests, func(request Priority) bool { return request.Reviews == 1 })
	}
	if p.Problems, p.Requests, err = q.rank(ctx, problems, requests, listing.Limit); err != nil {
		return p, err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return q.countInSpans(ctx, p.Problems, p.Spans) })
	group.Go(func() error { return q.findWorstPlaces(ctx, p.Problems, p.Volume.Reviews) })
	group.Go(func() error { return q.quote(ctx, &p) })
	err = group.Wait()
	return p, err
}

// evidence is what is known of all problems, before they are ranked.
type evidence struct {
	// problems has the largest first, and categories the most praised.
	problems, categories []Subject
	rises                []Rise
	effects              []Effect
}

func (q query) evidence(ctx context.Context, c calendar) (e evidence, _ error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		e.categories, _, err = q.by(ByCategory).subjects(ctx, Ranking{Rank: "positive", Limit: 100}, Window{})
		return err
	})
	if len(q.problems.Problems) > 0 {
		group.Go(func() (err error) {
			e.problems, _, err = q.subjects(ctx, Ranking{Limit: len(q.problems.Problems)}, c.window())
			return err
		})
		group.Go(func() error {
			changes, err := q.changes(ctx, c)
			e.rises = changes.Rises
			return err
		})
		group.Go(func() error {
			stars, err := q.stars(ctx)
			e.effects = stars.Effects
			return err
		})
	}
	err := group.Wait()
	return e, err
}

// priorities returns the problems and the requests, each with the largest first.
func (e evidence) priorities(all catalogue.Catalogue, periods Periods) (problems, requests []Priority) {
	byName := map[string]*catalogue.Problem{}
	for _, p := range all.Problems {
		byName[p.Name] = p
	}
	for _, s := range e.problems {
		p := Priority{
			Problem: *byName[s.Name], Reviews: s.Reviews, Now: s.Now.Reviews, Before: s.Before.Reviews, Trend: Steady,
			InSpans: []uint64{}, Quotes: []Quote{},
		}
		if p.Request {
			requests = append(requests, p)
			continue
		}
		if i := slices.IndexFunc(e.rises, func(r Rise) bool { return r.Subject == p.Name }); i >= 0 {
			p.Trend, p.Rise = Rising, &e.rises[i]
		} else if len(problems) < contenders && p.fell(periods, min(len(e.problems), starSubjects)) {
			p.Trend = Falling
		}
		if i := slices.IndexFunc(e.effects, func(e Effect) bool {
			return e.Subject == p.Name && e.Sentiment == "negative" && e.PerReview.High < 0
		}); i >= 0 {
			p.Cost = &e.effects[i]
		}
		problems = append(problems, p)
	}
	return problems, requests
}

// fell reports whether the problem's share fell beyond chance, where so many are tested.
func (p Priority) fell(periods Periods, tests int) bool {
	if periods.Now == nil || periods.Now.Volume.Reviews == 0 || p.Before == 0 {
		return false
	}
	change := stats.Complaints{
		Now:    stats.Share{Reviews: p.Now, Of: periods.Now.Volume.Reviews},
		Before: stats.Share{Reviews: p.Before, Of: periods.Before.Volume.Reviews},
	}
	return change.Reversed().P()*float64(tests) < changesAlpha
}

// rank returns the most pressing problems and requests.
func (q query) rank(ctx context.Context, problems, requests []Priority, limit int) (_, _ []Priority, _ error) {
	weighed, rest := []Priority{}, []Priority{}
	for i, p := range problems {
		if i < contenders || p.Trend == Rising {
			weighed = append(weighed, p)
		} else {
			rest = append(rest, p)
		}
	}
	requests = append([]Priority{}, requests[:min(len(requests), 4*asides)]...)
	var compared []*catalogue.Problem
	for _, p := range slices.Concat(weighed, requests) {
		compared = append(compared, &p.Problem)
	}
	centres, err := q.problems.Centres(ctx, compared)
	problems = append(mostPressing(weighed, centres, limit), rest...)
	return problems[:min(len(problems), limit)], mostPressing(requests, centres, asides), err
}

// SimilarProblems returns those that a problem might be merged with, the most similar first. If a text is given,
// their names must hold it.
func (r Reader) SimilarProblems(ctx context.Context, version, id, text string) ([]catalogue.Problem, error) {
	q, err := r.newQuery(ctx, Filter{Version: version, By: ByProblem})
	if err != nil {
		return nil, err
	}
	problem := q.problems.Find(id)
	if problem == nil {
		return nil, badQuestion("no problem has the id %q", id)
	}
	others := slices.DeleteFunc(slices.Clone(q.problems.Problems), func(p *catalogue.Problem) bool {
		return p == problem || p.Hidden || p.Request != problem.Request ||
			!strings.Contains(strings.ToLower(p.Name), strings.ToLower(strings.TrimSpace(text)))
	})
	others = others[:min(len(others), contenders)]
	centres, err := q.problems.Centres(ctx, append([]*catalogue.Problem{problem}, others...))
	slices.SortStableFunc(others, func(a, b *catalogue.Problem) int {
		return cmp.Compare(centres[problem.ID].Cosine(centres[b.ID]), centres[problem.ID].Cosine(centres[a.ID]))
	})
	similar := []catalogue.Problem{}
	for _, p := range others[:min(len(others), similarShown)] {
		similar = append(similar, *p)
	}
	return similar, err
}
