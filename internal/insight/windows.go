package insight

import (
	"cmp"
	"slices"

	"opine/internal/insight/turning"
)

const (
	// baselineTimes is how many times as long as the recent period the earlier one is. A longer one gives a steadier
	// share.
	baselineTimes = 4
	// enoughReviews is what the recent period is widened to hold.
	enoughReviews = 100
	// plentyOfReviews in a window show any rise that matters, so that no longer one is tested.
	plentyOfReviews = 5000
	turnsMentioned  = 3
)

// Window is two periods that are compared.
type Window struct {
	Now    Period `json:"now"`
	Before Period `json:"before"`
}

// LastDays is the window of so many days up to a last one, against the four times as many before.
func LastDays(days int, last Day) Window {
	now := Period{last.Add(1 - days), last}
	return Window{now, now.before(baselineTimes)}
}

// against gives a period the earlier one that it is compared with, which starts no sooner than the reviews do.
func (c calendar) against(now Period) Window {
	before := now.before(baselineTimes)
	if len(c.dated) > 0 && c.dated[0].From <= before.To {
		before.From = max(before.From, c.dated[0].From)
	}
	return Window{now, before}
}

// last returns so many of the last days that have reviews, or as many whole months where days would mislead.
func (c calendar) last(days int) Period {
	end := c.extent().To
	p := Period{end.Add(1 - days), end}
	if c.byMonth(p) {
		month := monthly.around(end)
		p = Period{month.From.shift(1-max(1, days/30), 0), min(month.To, c.filter.chosen().To)}
	}
	return p
}

// window returns what every page compares. Now is the chosen period, or else the latest that has enough
// reviews and a time before it. It is zero if no review is dated.
func (c calendar) window() Window {
	extent := c.extent()
	if c.filter.From != "" {
		return c.against(Period{c.filter.From, cmp.Or(c.filter.To, max(extent.To, c.filter.From))})
	}
	if extent.To == "" {
		return Window{}
	}
	now := c.last(7)
	for _, days := range []int{30, 90, 365} {
		wider := c.last(days)
		if c.in(now).Reviews >= enoughReviews || wider.From.Add(-days/2) < extent.From {
			break
		}
		now = wider
	}
	return c.partedAtTurn(c.against(now))
}

// partedAtTurn makes the periods meet at the latest turning point of the rating, if it lies within them. A period
// that holds both levels would have a mean that never was.
func (c calendar) partedAtTurn(w Window) Window {
	i := slices.IndexFunc(c.turnsIn(w), func(p TurningPoint) bool { return p.Of == turning.Stars && p.Whole })
	if i < 0 {
		return w
	}
	p := c.turnsIn(w)[i]
	parted := c.against(Period{p.Day, w.Now.To})
	parted.Before.From = max(parted.Before.From, p.LevelBefore.From)
	if c.in(parted.Before).Reviews == 0 { // The filter leaves none there.
		return w
	}
	return parted
}

// turnsIn returns the turning points that lie within a window, the latest first.
func (c calendar) turnsIn(w Window) []TurningPoint {
	return slices.DeleteFunc(append([]TurningPoint{}, c.turns...), func(p TurningPoint) bool {
		return p.Day <= min(w.Before.From, w.Now.From) || p.Day > max(w.Before.To, w.Now.To)
	})
}

// mentioned returns the turning points that a page which compares a window should tell of.
func (c calendar) mentioned(w Window) []TurningPoint {
	within := c.turnsIn(w)
	if headlines := Headlines(within, turnsMentioned); len(headlines) > 0 {
		return headlines
	}
	return within[:min(len(within), 1)]
}

// windows returns those that are tested for a rise, with the page's own first. Where no period is chosen there
// are several, since a short one misses a slow rise, and a long one a sudden rise.
func (c calendar) windows() []Window {
	windows := []Window{c.window()}
	if c.filter.From != "" {
		return windows
	}
	for _, days := range []int{7, 14, 30, 90} {
		w := c.against(c.last(days))
		if c.in(w.Before).Reviews > 0 && !slices.Contains(windows, w) {
			windows = append(windows, w)
		}
		if c.in(w.Now).Reviews >= plentyOfReviews {
			break
		}
	}
	return windows
}
