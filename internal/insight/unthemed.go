package insight

import "context"

// unthemedLimit is how many of the largest aspects in no theme are looked at.
const unthemedLimit = 500

// Unthemed is an aspect that is in no theme, and not hidden.
type Unthemed struct {
	Named
	Suggested string `json:"suggested" doc:"The theme that it seems to belong to, or empty"`
}

// Unthemed returns the largest such aspects.
func (r Reader) Unthemed(ctx context.Context, version string) ([]Unthemed, error) {
	q, err := r.newQuery(ctx, Filter{Version: version})
	if err != nil {
		return nil, err
	}
	subjects, _, err := q.subjects(ctx, Ranking{Limit: unthemedLimit, Unthemed: true}, Window{})
	if err != nil {
		return nil, err
	}
	suggest, err := q.state.set.Suggester()
	if err != nil {
		return nil, err
	}
	unthemed := []Unthemed{}
	for _, s := range subjects {
		unthemed = append(unthemed, Unthemed{Named{s.Name, s.Tally}, suggest(s.Name)})
	}
	return unthemed, nil
}
