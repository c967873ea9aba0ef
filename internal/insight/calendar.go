package insight

import (
	"cmp"
	"context"
	"slices"
)

const (
	// A trend takes a longer step until its points have leastInPoint reviews, unless fewer than leastPoints remain.
	leastInPoint, leastPoints = 10, 8
	// maxPoints bounds a trend at a step that was asked for.
	maxPoints = 800
)

// Volume counts reviews of every status.
type Volume struct {
	Reviews                 uint64  `json:"reviews"`
	Rated                   uint64  `json:"rated"`
	StarsSum                float64 `json:"stars_sum" doc:"Over rated, this is the mean rating"`
	Praising                uint64  `json:"praising" doc:"Reviews with a positive finding"`
	Complaining             uint64  `json:"complaining"`
	WithoutTriplet          uint64  `json:"without_triplet"`
	Empty                   uint64  `json:"empty"`
	Failed                  uint64  `json:"failed"`
	UnsupportedLanguage     uint64  `json:"unsupported_language"`
	Sentences               uint64  `json:"sentences"`
	SentencesWithoutTriplet uint64  `json:"sentences_without_triplet"`
}

func (v *Volume) fields() []any {
	return []any{
		&v.Reviews, &v.Rated, &v.StarsSum, &v.Praising, &v.Complaining, &v.WithoutTriplet,
		&v.Empty, &v.Failed, &v.UnsupportedLanguage, &v.Sentences, &v.SentencesWithoutTriplet,
	}
}

func (v *Volume) add(o Volume) {
	*v = Volume{
		v.Reviews + o.Reviews, v.Rated + o.Rated, v.StarsSum + o.StarsSum, v.Praising + o.Praising,
		v.Complaining + o.Complaining,
		v.WithoutTriplet + o.WithoutTriplet, v.Empty + o.Empty, v.Failed + o.Failed,
		v.UnsupportedLanguage + o.UnsupportedLanguage,
		v.Sentences + o.Sentences, v.SentencesWithoutTriplet + o.SentencesWithoutTriplet,
	}
}

// datedVolume is the volume of one day, or of the reviews that name only one month.
type datedVolume struct {
	Period
	Volume
}

// calendar says when the reviews were written that pass a filter's other conditions.
type calendar struct {
	dated   []datedVolume
	undated Volume
	filter  Filter
	today   Day
	// turns are the turning points of the filter's products, the latest first.
	turns []TurningPoint
}

func (q query) calendar(ctx context.Context) (calendar, error) {
	c := calendar{filter: q.Filter, today: q.state.Today}
	var w datedVolume
	q.HasPeriod = false
	err := q.by(ByAspect).
		each(ctx, "calendar.sql", append([]any{(*string)(&w.From), (*string)(&w.To)}, w.fields()...), func() {
			if w.From == "" {
				c.undated = w.Volume
			} else {
				c.dated = append(c.dated, w)
			}
		})
	if err != nil {
		return c, err
	}
	c.turns, err = q.turningPoints(ctx, false)
	return c, err
}

func (c calendar) in(p Period) (v Volume) {
	for _, w := range c.dated {
		if p.holds(w.Period) {
			v.add(w.Volume)
		}
	}
	return v
}

// chosen is the volume that the whole filter picks.
func (c calendar) chosen() Volume {
	v := c.in(c.filter.chosen())
	if c.filter.From == "" && c.filter.To == "" {
		v.add(c.undated)
	}
	return v
}

// extent returns the period in which the chosen reviews lie, which is zero if none is dated.
// Those dated after today are taken for mistakes, unless there are no others.
func (c calendar) extent() (p Period) {
	for _, w := range c.dated {
		if c.filter.chosen().holds(w.Period) && (p.From == "" || p.From > c.today || w.From <= c.today.Add(1)) {
			p = Period{cmp.Or(p.From, w.From), max(p.To, w.To)}
		}
	}
	return p
}

// byMonth reports whether so many of a period's reviews name only their month that days would mislead.
func (c calendar) byMonth(p Period) bool {
	var all, monthOnly uint64
	for _, w := range c.dated {
		if w.From <= p.To && p.From <= w.To {
			all += w.Reviews
			if w.From != w.To {
				monthOnly += w.Reviews
			}
		}
	}
	return monthOnly > 0 && 5*monthOnly >= all
}

// Point is one step of a trend.
type Point struct {
	Period
	Partial bool   `json:"partial" doc:"The step is unfinished, or the range cuts it"`
	Volume  Volume `json:"volume"`
	Subject Tally  `json:"subject" doc:"Zero, unless the trend is of a subject"`
}

// Trend is the chosen reviews over time.
type Trend struct {
	Step    Step    `json:"step" enum:"day,week,month,quarter,year"`
	Points  []Point `json:"points"`
	LeftOut uint64  `json:"left_out" doc:"Reviews in no point: undated, dated in the future, or dated by month where the step is shorter"`
}

// trend takes the step that is asked for, or else one that suits the data.
func (c calendar) trend(asked Step) Trend {
	t := c.trendBy(c.step(asked, c.extent()))
	for t.Step != asked && t.Step != yearly && t.isThin() {
		longer := c.trendBy(t.Step.longer())
		if len(longer.Points) < leastPoints {
			break
		}
		t = longer
	}
	return t
}

// isThin reports whether most points have too few reviews for their shares to mean much.
func (t Trend) isThin() bool {
	thin := 0
	for _, p := range t.Points {
		if p.Volume.Reviews < leastInPoint {
			thin++
		}
	}
	return 2*thin > len(t.Points)
}

func (c calendar) trendBy(step Step) Trend {
	extent, chosen := c.extent(), c.filter.chosen()
	t := Trend{Step: step, Points: []Point{}, LeftOut: c.chosen().Reviews}
	for day := extent.From; day != "" && day <= extent.To; {
		whole := t.Step.around(day)
		p := Point{Period: Period{max(whole.From, chosen.From), min(whole.To, chosen.To)}}
		p.Partial = p.Period != whole || whole.To >= c.today || c.filter.To == "" && whole.To > extent.To
		t.Points = append(t.Points, p)
		if whole.To == lastDay {
			break
		}
		day = whole.To.Add(1)
	}
	for _, w := range c.dated {
		if p := t.at(w.Period); p != nil {
			p.Volume.add(w.Volume)
			t.LeftOut -= w.Reviews
		}
	}
	return t
}

func (c calendar) step(asked Step, extent Period) Step {
	days := extent.Days()
	switch {
	case asked == daily && days <= maxPoints, asked == weekly && days <= 7*maxPoints,
		asked == monthly && days <= 30*maxPoints, asked == quarterly && days <= 90*maxPoints, asked == yearly:
		return asked
	case days > 25*365:
		return yearly
	case days > 10*365:
		return quarterly
	case days > 420 || c.byMonth(extent):
		return monthly
	case days > 60:
		return weekly
	}
	return daily
}

// at returns the point that holds all of a period, or nil.
func (t Trend) at(p Period) *Point {
	i, _ := slices.BinarySearchFunc(t.Points, p.To, func(point Point, d Day) int { return cmp.Compare(point.To, d) })
	if i == len(t.Points) || !t.Points[i].holds(p) {
		return nil
	}
	return &t.Points[i]
}
