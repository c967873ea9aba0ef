package insight

import (
	"context"
	"slices"
)

const (
	// nearestRead is how many problems are counted, of which the nearest with reviews are offered.
	nearestRead  = 60
	nearestShown = 12
	// A problem is offered from the first cosine with an example. It is likely to be meant from the second, unless
	// the nearest problem is nearer by the third.
	offeredCosine = 0.35
	likelyCosine  = 0.55
	likelyMargin  = 0.12
)

// Candidate is a problem that a theme might take.
type Candidate struct {
	Title
	Reviews uint64 `json:"reviews"`
	Likely  bool   `json:"likely" doc:"It is near enough to the example to be taken by default"`
}

// Candidates returns the problems of the chosen reviews that are near an example's vector, the nearest first.
func (r Reader) Candidates(ctx context.Context, f Filter, example []float32) ([]Candidate, error) {
	f.By = ByProblem
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return nil, err
	}
	nearest, err := q.problems.Nearest(ctx, example, nearestRead)
	if err != nil {
		return nil, err
	}
	groups, names := []uint64{}, []string{}
	for _, p := range nearest {
		groups, names = append(groups, p.Groups...), append(names, slices.Repeat([]string{p.Name}, len(p.Groups))...)
	}
	counted, _, err := q.with("groups", groups).with("group_problems", names).
		subjects(ctx, Ranking{Limit: nearestRead}, Window{})
	candidates, least := []Candidate{}, likelyCosine
	for _, p := range nearest {
		i := slices.IndexFunc(counted, func(s Subject) bool { return s.Name == p.Name })
		if i >= 0 && p.Cosine >= offeredCosine && len(candidates) < nearestShown {
			least = max(least, p.Cosine-likelyMargin)
			candidates = append(candidates, Candidate{q.title(p.ID), counted[i].Reviews, p.Cosine >= least})
		}
	}
	return candidates, err
}

// Preview returns the latest reviews that a theme of some problems would hold, and how many there are.
func (r Reader) Preview(ctx context.Context, f Filter, problems []string, limit int) (Found, error) {
	const theme = "\nThe theme" // No problem has such a name.
	f.By = ByProblem
	q, err := r.searching(ctx, f, Search{Subject: theme})
	if err != nil {
		return Found{}, err
	}
	groups := []uint64{}
	for _, id := range problems {
		if p := q.problems.Find(id); p != nil {
			groups = append(groups, p.Groups...)
		}
	}
	return q.with("groups", groups).with("group_problems", slices.Repeat([]string{theme}, len(groups))).
		page(ctx, 0, limit)
}
