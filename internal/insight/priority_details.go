package insight

import (
	"cmp"
	"context"
	"math"
	"slices"

	"opine/internal/insight/stats"
)

const (
	mostSpans = 12
	// leastInSpan keeps a span's share from resting on a handful of reviews.
	leastInSpan = 15
	// leastInPlace is how many reviews of a product or source must have a problem, for it to be worst there.
	leastInPlace = 3
)

// TimeSpan is a period and how many reviews it has.
type TimeSpan struct {
	Period
	Reviews uint64 `json:"reviews"`
}

// WorstPlace is the product or the source where a problem's share is highest, beyond chance.
type WorstPlace struct {
	Of        string      `json:"of" enum:"product,source"`
	Name      string      `json:"name"`
	Here      stats.Share `json:"here"`
	Elsewhere stats.Share `json:"elsewhere"`
}

// spans joins the points of a trend, from the latest back, until each has its part of the reviews.
func (c calendar) spans() []TimeSpan {
	t, spans := c.trendBy(c.step("", c.extent())), []TimeSpan{}
	part := max(leastInSpan, (c.chosen().Reviews-t.LeftOut+mostSpans-1)/mostSpans)
	var sum uint64
	for _, point := range slices.Backward(t.Points) {
		if len(spans) == 0 ||
			sum >= part*uint64(len(spans)) && spans[0].Reviews >= leastInSpan && len(spans) < mostSpans {
			spans = slices.Insert(spans, 0, TimeSpan{Period: point.Period})
		}
		spans[0].From, spans[0].Reviews, sum = point.From, spans[0].Reviews+point.Volume.Reviews, sum+point.Volume.Reviews
	}
	if len(spans) > 1 && spans[0].Reviews < leastInSpan {
		spans[1].From, spans[1].Reviews = spans[0].From, spans[1].Reviews+spans[0].Reviews
		return spans[1:]
	}
	return slices.DeleteFunc(spans, func(s TimeSpan) bool { return s.Reviews == 0 })
}

// numbering binds the groups of some problems, each with its problem's place in the list, from 1.
func (q query) numbering(problems []Priority) query {
	groups, places := []uint64{}, []uint32{}
	for i, p := range problems {
		groups, places = append(
			groups,
			p.Groups...), append(
			places,
			slices.Repeat([]uint32{uint32(i + 1)}, len(p.Groups))...)
	}
	return q.with("listed_groups", groups).with("listed_places", places)
}

func (q query) countInSpans(ctx context.Context, problems []Priority, spans []TimeSpan) error {
	if len(problems) == 0 || len(spans) == 0 {
		return nil
	}
	var from, to []string
	for _, span := range spans {
		from, to = append(from, string(span.From)), append(to, string(span.To))
	}
	for i := range problems {
		problems[i].InSpans = make([]uint64, len(spans))
	}
	var place, span uint32
	var reviews uint64
	return q.numbering(problems).with("from", from).with("to", to).
		each(
			ctx,
			"problem_spans",
			[]any{&place, &span, &reviews},
			func() { problems[place-1].InSpans[span-1] = reviews },
		)
}

// findWorstPlaces takes the number of all chosen reviews. A product goes before a source.
func (q query) findWorstPlaces(ctx context.Context, problems []Priority, all uint64) error {
	if len(problems) == 0 {
		return nil
	}
	candidates := make([][]WorstPlace, len(problems))
	var place uint32
	var w WorstPlace
	err := q.numbering(problems).with("least", leastInPlace).
		each(ctx, "problem_places", []any{&place, &w.Of, &w.Name, &w.Here.Reviews, &w.Here.Of}, func() {
			w.Elsewhere = stats.Share{Reviews: problems[place-1].Reviews - w.Here.Reviews, Of: all - w.Here.Of}
			candidates[place-1] = append(candidates[place-1], w)
		})
	for i, places := range candidates {
		tests := float64(len(places))
		places = slices.DeleteFunc(places, func(w WorstPlace) bool {
			gap := stats.Complaints{Now: w.Here, Before: w.Elsewhere}
			return w.Elsewhere.Of == 0 || gap.P()*tests >= changesAlpha
		})
		if len(places) > 0 {
			problems[i].Worst = new(slices.MinFunc(places, func(a, b WorstPlace) int {
				return cmp.Or(cmp.Compare(a.Of, b.Of), cmp.Compare(b.surely(), a.surely()))
			}))
		}
	}
	return err
}

// surely is the share less its standard error, so that three reviews of five do not beat 300 of 600.
func (w WorstPlace) surely() float64 {
	reviews := float64(w.Here.Reviews)
	return (reviews - math.Sqrt(reviews)) / float64(w.Here.Of)
}
