package insight

import "context"

// looseLimit is how many of the largest aspects in no theme are looked at.
const looseLimit = 500

// Loose is an aspect that is in no theme, and not hidden.
type Loose struct {
	Named
	Suggested string `json:"suggested" doc:"The theme that it seems to belong to, or empty"`
}

// Loose returns the largest such aspects.
func (r Reader) Loose(ctx context.Context, version string) ([]Loose, error) {
	q, err := r.ask(ctx, Filter{Version: version})
	if err != nil {
		return nil, err
	}
	subjects, _, err := q.subjects(ctx, Ranking{Limit: looseLimit, Unthemed: true}, Period{})
	if err != nil {
		return nil, err
	}
	suggest, err := q.state.set.Suggester()
	if err != nil {
		return nil, err
	}
	loose := []Loose{}
	for _, s := range subjects {
		loose = append(loose, Loose{Named{s.Name, s.Tally}, suggest(s.Name)})
	}
	return loose, nil
}
