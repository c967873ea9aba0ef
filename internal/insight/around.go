package insight

import (
	"cmp"
	"context"

	"opine/internal/insight/stats"
)

// ChangesAround compares the time from a day on with the time before it. It also tests for falls, since the day
// may be that of a fix. The filter's range, if it has one, gives the outer ends.
func (r Reader) ChangesAround(ctx context.Context, f Filter, day Day) (Changes, error) {
	changes := Changes{Rises: []Rise{}, Falls: []Rise{}}
	if err := (Period{day, day}).check(); err != nil {
		return changes, err
	}
	if chosen := f.chosen(); day <= chosen.From || day > chosen.To {
		return changes, badQuestion("the chosen time must start before %s, and reach that day", day)
	}
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return changes, err
	}
	c, err := q.calendar(ctx)
	if err != nil {
		return changes, err
	}
	w := c.around(day)
	changes.Periods = c.periods(w)
	all, err := q.complaintsIn(ctx, []Window{w})
	rises, tested := stats.Rises(all, changesAlpha/2)
	for _, rise := range rises[:min(len(rises), maxRises)] {
		changes.Rises = append(changes.Rises, q.rise(rise, w))
	}

	for i := range all {
		all[i] = all[i].Reversed()
	}
	falls, testedForFalls := stats.Rises(all, changesAlpha/2)
	for _, fall := range falls[:min(len(falls), maxRises)] {
		if fall.Elsewhere == nil { // Or else a product has only lost reviews, and nothing got better.
			fall.Complaints = fall.Reversed()
			changes.Falls = append(changes.Falls, q.rise(fall, w))
		}
	}
	changes.Tested = tested + testedForFalls
	return changes, err
}

// around returns the 30 days that start on a day, or as many more as hold enough reviews, and the time before.
func (c calendar) around(day Day) Window {
	var now Period
	for _, days := range []int{30, 90, 365} {
		now = Period{day, cmp.Or(c.filter.To, max(day, min(day.Add(days-1), c.extent().To)))}
		if c.in(now).Reviews >= enoughReviews {
			break
		}
	}
	// Just after an event, the time before is as long as it will be later.
	before := c.against(Period{day, max(now.To, day.Add(29))}).Before
	before.From = cmp.Or(c.filter.From, before.From)
	return Window{now, before}
}
