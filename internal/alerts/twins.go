package alerts

import (
	"context"
	"slices"

	"opine/internal/insight"
	"opine/internal/insight/catalogue"
	"opine/internal/insight/stats"
)

// The cosines from which two problems that rise in the same week are taken for one, in one category and in two.
const twinsInCategory, twinsAcrossCategories = 0.48, 0.75

// hasTwin reports whether a problem much like the rising one has just had an alert. One fault can be worded in two
// ways that grouping keeps apart, such as "keeps logging me out" and "have to log in again".
func (w *Watcher) hasTwin(ctx context.Context, c check, rise stats.Rise, known episodes) (bool, error) {
	subjects := []string{rise.Subject}
	for _, e := range known {
		if e.By == rise.By && c.mayExplain(e, rise) && e.opened > c.today.Add(-recentDays) {
			subjects = append(subjects, e.Subject)
		}
	}
	if insight.Grouping(rise.By) != insight.ByProblem || len(subjects) == 1 {
		return false, nil
	}
	all, err := catalogue.Load(ctx, w.db, c.filter.Version)
	own := all.Find(rise.Subject)
	if err != nil || own == nil {
		return false, err
	}
	var problems []*catalogue.Problem
	for _, subject := range subjects {
		if p := all.Find(subject); p != nil {
			problems = append(problems, p)
		}
	}
	centres, err := all.Centres(ctx, problems)
	return slices.ContainsFunc(problems, func(p *catalogue.Problem) bool {
		cosine := centres[own.ID].Cosine(centres[p.ID])
		return p != own && (cosine >= twinsAcrossCategories || p.Category == own.Category && cosine >= twinsInCategory)
	}), err
}
