package alerts

import (
	"cmp"
	"context"
	"slices"

	"opine/internal/insight"
	"opine/internal/insight/stats"
)

// restLevel is the p-value below which a rise is its own news, once the reviews of other alerts are taken out.
const restLevel = 0.01

// groupings returns what to test in a version.
func (c Config) groupings(hasCategories bool) []insight.Grouping {
	by := cmp.Or(c.By, insight.ByProblem)
	switch {
	case !hasCategories && (by == insight.ByProblem || by == insight.ByCategory):
		return []insight.Grouping{insight.ByAspect}
	case by == insight.ByProblem: // A category can rise by many small problems, of which none stands out.
		return []insight.Grouping{insight.ByProblem, insight.ByCategory}
	}
	return []insight.Grouping{by}
}

// complaints counts those that a check tests. Their subjects are ids, so that an episode outlasts a new name.
func (w *Watcher) complaints(ctx context.Context, c check) (all []stats.Complaints, _ error) {
	for _, c.filter.By = range c.groupings {
		some, err := w.reader.Complaints(ctx, c.filter, c.windows)
		if err != nil {
			return nil, err
		}
		titles := map[stats.Target]insight.Title{}
		for _, one := range some {
			subject := stats.Target{By: one.By, Subject: one.Subject}
			if _, found := titles[subject]; !found {
				titles[subject] = c.title(subject)
			}
			// A problem or a theme that was renamed just now waits for the next check.
			if title := titles[subject]; title.Known || one.By == string(insight.ByCategory) {
				one.Subject = title.ID
				all = append(all, one)
			}
		}
	}
	return all, nil
}

func (c check) title(t stats.Target) insight.Title {
	return c.titles.Of(insight.Grouping(t.By), t.Subject)
}

// breadth orders subjects by how much an alert on them tells: problems and themes, then categories and aspects,
// and last what only follows from those, such as a poor overall verdict.
func (c check) breadth(t stats.Target) int {
	by, category := insight.Grouping(t.By), c.title(t).Category
	if by == insight.ByCategory {
		category = t.Subject
	}
	switch {
	case insight.IsOutcome(category):
		return 2
	case by == insight.ByProblem || by == insight.ByTheme:
		return 0
	}
	return 1
}

// mayExplain reports whether an episode can make an alert on a rise needless. Each aspect and each theme has
// alerts of its own. And a category that has long been high does not hide a new problem in it.
func (c check) mayExplain(e episode, rise stats.Rise) bool {
	by := insight.Grouping(e.By)
	switch {
	case e.closed || e.Product != rise.Product && e.Product != "" && rise.Product != "":
		return false
	case e.By == rise.By && (by == insight.ByAspect || by == insight.ByTheme):
		return false
	case !slices.Contains(c.groupings, by):
		return false
	}
	return c.breadth(e.Target) <= c.breadth(rise.Target) || e.opened > c.today.Add(-recentDays)
}

// explained reports whether a rise is gone without the reviews that open episodes are about. So a rising problem
// gives one alert, and not one more for its category.
func (w *Watcher) explained(ctx context.Context, c check, rise stats.Rise, known episodes) (bool, error) {
	complainers := func(t stats.Target) (insight.Complainers, error) {
		f := c.filter.Only(cmp.Or(rise.Product, t.Product), "")
		f.By = insight.Grouping(t.By)
		return w.reader.Complainers(ctx, f, t.Subject, c.windows[rise.Window])
	}
	told := map[uint64]bool{}
	for _, e := range known {
		if !c.mayExplain(e, rise) {
			continue
		}
		reviews, err := complainers(e.Target)
		if err != nil {
			return false, err
		}
		for _, review := range slices.Concat(reviews.Now, reviews.Before) {
			told[review] = true
		}
	}
	if len(told) == 0 {
		return false, nil
	}
	own, err := complainers(rise.Target)
	return isGoneWithout(rise, own, told), err
}

// isGoneWithout tests a rise again, among the reviews that have not been told of.
func isGoneWithout(rise stats.Rise, own insight.Complainers, told map[uint64]bool) bool {
	without := func(s stats.Share, reviews []uint64) stats.Share {
		for _, review := range reviews {
			if told[review] && s.Reviews > 0 {
				s.Reviews, s.Of = s.Reviews-1, s.Of-1
			}
		}
		return s
	}
	rest := stats.Complaints{Now: without(rise.Now, own.Now), Before: without(rise.Before, own.Before)}
	if rise.Elsewhere != nil {
		rest.Before = *rise.Elsewhere
	}
	mostlyTold := 3*excess(
		rest,
	) <= excess(
		stats.Complaints{Now: rise.Now, Before: *cmp.Or(rise.Elsewhere, &rise.Before)},
	)
	return rest.Now != rise.Now && (mostlyTold || rest.P() >= restLevel)
}

// excess is how many more reviews complain now than would at the earlier share.
func excess(c stats.Complaints) float64 {
	return float64(c.Now.Reviews) - float64(c.Now.Of)*float64(c.Before.Reviews)/float64(max(1, c.Before.Of))
}
