package insight

import (
	"cmp"
	"context"
	"slices"

	"opine/internal/insight/catalogue"
)

const (
	// nearestRead is how many problems are counted, of which the nearest with reviews are offered.
	nearestRead  = 60
	nearestShown = 12
	// A problem is offered from the first cosine with an example, and likely to be meant from the second.
	offeredCosine = 0.45
	likelyCosine  = 0.66
)

// Candidate is a problem that a theme might take.
type Candidate struct {
	Title
	Reviews uint64 `json:"reviews"`
	Likely  bool   `json:"likely" doc:"It is near enough to the example to be taken by default"`
}

// Embed returns a vector of length 1 for each text.
type Embed func(texts ...string) ([][]float32, error)

// Candidates returns the problems of the chosen reviews that are near an example, the nearest first.
func (r Reader) Candidates(ctx context.Context, f Filter, example string, embed Embed) ([]Candidate, error) {
	f.By = ByProblem
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return nil, err
	}
	nearest, err := q.nearestProblems(ctx, example, embed)
	if err != nil {
		return nil, err
	}
	var problems []*catalogue.Problem
	for _, p := range nearest {
		problems = append(problems, p.Problem)
	}
	counted, _, err := q.counting(problems...).subjects(ctx, Ranking{Limit: nearestRead}, Window{})
	candidates := []Candidate{}
	for _, p := range nearest {
		i := slices.IndexFunc(counted, func(s Subject) bool { return s.Name == p.Name })
		if i >= 0 && p.Cosine >= offeredCosine && len(candidates) < nearestShown {
			candidates = append(candidates, Candidate{q.title(p.ID), counted[i].Reviews, p.Cosine >= likelyCosine})
		}
	}
	return candidates, err
}

// nearestProblems takes a problem to be as near as its findings are, or its name if that is nearer.
func (q query) nearestProblems(ctx context.Context, example string, embed Embed) ([]catalogue.Near, error) {
	vectors, err := embed(example)
	if err != nil {
		return nil, err
	}
	nearest, err := q.problems.Nearest(ctx, vectors[0], nearestRead)
	if err != nil || len(nearest) == 0 {
		return nil, err
	}
	var names []string
	for _, p := range nearest {
		names = append(names, p.Name)
	}
	ofNames, err := embed(names...)
	for i, name := range ofNames {
		cosine := 0.0
		for j, x := range name {
			cosine += float64(x * vectors[0][j])
		}
		nearest[i].Cosine = max(nearest[i].Cosine, cosine)
	}
	slices.SortStableFunc(nearest, func(a, b catalogue.Near) int { return cmp.Compare(b.Cosine, a.Cosine) })
	return nearest, err
}

// Preview returns the latest reviews that a theme of some problems would hold, and how many there are.
func (r Reader) Preview(ctx context.Context, f Filter, problems []string, limit int) (Found, error) {
	theme := catalogue.Problem{Name: "\nThe theme"} // No problem has such a name.
	f.By = ByProblem
	q, err := r.searching(ctx, f, Search{Subject: theme.Name})
	if err != nil {
		return Found{}, err
	}
	for _, id := range problems {
		if p := q.problems.Find(id); p != nil {
			theme.Groups = append(theme.Groups, p.Groups...)
		}
	}
	return q.counting(&theme).page(ctx, 0, limit)
}
