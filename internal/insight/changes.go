package insight

import (
	"context"
	"maps"
	"slices"

	"opine/internal/insight/stats"
)

const (
	// changesAlpha is the chance that the page shows a rise where nothing has changed.
	changesAlpha = 0.05
	// maxTargets bounds how many subjects and products one grouping tests. Those with the most complaints are kept.
	maxTargets = 20_000
	maxRises   = 50
)

// Rise is a subject whose complaints rose beyond chance.
type Rise struct {
	stats.Rise
	ID      string `json:"id" doc:"What to keep in a link"`
	Periods Window `json:"periods" doc:"Those that now and before count. They are the answer's own, unless the rise is far clearer in others"`
}

func (q query) rise(rise stats.Rise, w Window) Rise {
	return Rise{rise, q.titles().Of(Grouping(rise.By), rise.Subject).ID, w}
}

// Changes is what is new in the recent period.
type Changes struct {
	Periods
	Tested int    `json:"tested"`
	Rises  []Rise `json:"rises" doc:"The surest first, and at most 50"`
	Falls  []Rise `json:"falls" doc:"Complaints that fell beyond chance. They are only tested around a day"`
}

// Changes tests each subject, in all products and in each, in several windows, for a rise in its share of complaints.
func (r Reader) Changes(ctx context.Context, f Filter) (Changes, error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return Changes{}, err
	}
	c, err := q.calendar(ctx)
	if err != nil {
		return Changes{}, err
	}
	return q.changes(ctx, c)
}

func (q query) changes(ctx context.Context, c calendar) (Changes, error) {
	changes := Changes{Rises: []Rise{}, Falls: []Rise{}}
	if changes.Periods = c.periods(c.window()); changes.Now == nil {
		return changes, nil
	}
	windows := c.windows()
	all, err := q.complaintsIn(ctx, windows)
	rises, tested := stats.Rises(all, changesAlpha)
	for _, rise := range rises[:min(len(rises), maxRises)] {
		changes.Rises = append(changes.Rises, q.rise(rise, windows[rise.Window]))
	}
	changes.Tested = tested
	return changes, err
}

// Complaints counts what Changes tests, in given windows.
func (r Reader) Complaints(ctx context.Context, f Filter, windows []Window) ([]stats.Complaints, error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return nil, err
	}
	return q.complaintsIn(ctx, windows)
}

func (q query) complaintsIn(ctx context.Context, windows []Window) (all []stats.Complaints, _ error) {
	for i, w := range windows {
		some, err := q.complaints(ctx, w.Now, w.Before)
		if err != nil {
			return nil, err
		}
		for _, c := range some {
			c.Window = i
			all = append(all, c)
		}
	}
	return all, nil
}

// complaints counts them in two periods. By theme it also counts the aspects in no theme, since a new
// complaint has none yet.
func (q query) complaints(ctx context.Context, now, before Period) (all []stats.Complaints, _ error) {
	q = q.comparing(now, before).with("limit", maxTargets)
	queries := []query{q.withoutHidden()}
	if q.By == ByTheme {
		queries = append(queries, q.by(ByAspect).onlyUnthemed())
	}
	volumes := map[string][2]uint64{"": {}}
	for _, grouped := range queries {
		c := stats.Complaints{Target: stats.Target{By: string(grouped.By)}}
		if err := grouped.each(ctx, "complaints.sql", []any{&c.Subject, &c.Product, &c.Now.Reviews, &c.Before.Reviews},
			func() {
				all, volumes[c.Product] = append(all, c), [2]uint64{}
			}); err != nil {
			return nil, err
		}
	}
	var product string
	var volume [2]uint64
	err := q.by(ByAspect).with("named", slices.Collect(maps.Keys(volumes))).
		each(ctx, "product_volumes.sql", []any{&product, &volume[0], &volume[1]}, func() {
			volumes[product] = volume
		})
	for i, c := range all {
		all[i].Now.Of, all[i].Before.Of = volumes[c.Product][0], volumes[c.Product][1]
	}
	return all, err
}
