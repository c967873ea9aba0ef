package insight

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
)

// Values of [Filter.Suspects].
const (
	// WithoutSuspects is for any question whose answer is quoted.
	WithoutSuspects = "without"
	onlySuspects    = "only"
	// evenExcluded takes every review. Only lists ask for it, since an excluded review counts in no figure.
	evenExcluded = "all"
)

// SuspectGroup is some reviews that are suspect for one reason. Its figures are of all of them, whatever the filter.
type SuspectGroup struct {
	ID       string `json:"id"`
	Product  string `json:"product"`
	Source   string `json:"source"`
	From     Day    `json:"from" doc:"Empty for undated reviews"`
	To       Day    `json:"to"`
	Evidence string `json:"evidence" enum:"quirk,copies,burst"`
	Reason   string `json:"reason"`
	Reviews  uint64 `json:"reviews"`
	Excluded uint64 `json:"excluded" doc:"How many of them an editor has excluded"`
}

// Suspects are the groups that have any of the chosen reviews, the latest first.
type Suspects struct {
	Groups   []SuspectGroup `json:"groups"`
	Total    int            `json:"total" doc:"How many groups there are"`
	Excluded uint64         `json:"excluded" doc:"How many reviews that pass the filters are excluded, suspect or not"`
}

// Suspects returns a page of the groups.
func (r Reader) Suspects(ctx context.Context, f Filter, offset, limit int) (Suspects, error) {
	s := Suspects{Groups: []SuspectGroup{}}
	f.By, f.Suspects = ByAspect, evenExcluded
	q, err := r.newQuery(ctx, f)
	if err == nil {
		q, err = q.withStandingSums(ctx)
	}
	if err != nil {
		return s, err
	}
	var chosen []string
	if err := q.each(ctx, "chosen_suspects", []any{&chosen, &s.Excluded}, func() {}); err != nil || len(chosen) == 0 {
		return s, err
	}
	var g SuspectGroup
	err = q.with("groups", chosen).each(ctx, "suspect_groups", []any{
		&g.ID, &g.Product, &g.Source, (*string)(&g.From), (*string)(&g.To), &g.Evidence, &g.Reason,
		&g.Reviews, &g.Excluded,
	}, func() {
		if s.Total++; s.Total > offset && len(s.Groups) < limit {
			s.Groups = append(s.Groups, g)
		}
	})
	return s, err
}

// Totals are the figures that suspect reviews move.
type Totals struct {
	Reviews     uint64  `json:"reviews"`
	Rated       uint64  `json:"rated"`
	StarsSum    float64 `json:"stars_sum" doc:"Over rated, this is the mean rating"`
	Complaining uint64  `json:"complaining"`
}

// Swayed is some reviews, with the suspect ones and without them.
type Swayed struct {
	With    Totals `json:"with"`
	Without Totals `json:"without"`
}

// Suspect returns how many of the reviews are.
func (s Swayed) Suspect() uint64 { return s.With.Reviews - s.Without.Reviews }

// shift returns how far the suspect reviews move the mean rating.
func (s Swayed) shift() float64 {
	if s.Without.Rated == 0 {
		return 0
	}
	mean := func(v Totals) float64 { return v.StarsSum / float64(v.Rated) }
	return math.Abs(mean(s.With) - mean(s.Without))
}

// SwayedPeriod is a period that pages compare.
type SwayedPeriod struct {
	Period
	Swayed
}

// SwayedProduct is one product's reviews. Only their numbers and ratings are filled in.
type SwayedProduct struct {
	Product string `json:"product"`
	Swayed
}

// SwayedSubject counts the suspect reviews that mention a subject.
type SwayedSubject struct {
	Name string `json:"name"`
	Tally
}

// Sway says how far suspect reviews move the figures. All of it is empty if they move none.
type Sway struct {
	Chosen   *Swayed         `json:"chosen" required:"false" doc:"All reviews that pass the filters"`
	Periods  []SwayedPeriod  `json:"periods" doc:"Those of the two compared periods that have suspect reviews"`
	Products []SwayedProduct `json:"products" doc:"Where several are chosen, those whose rating is moved most"`
	Subjects []SwayedSubject `json:"subjects" doc:"The one that was asked for, or else those that suspect reviews mention most"`
}

const mostSwayed = 3

// Sway compares the chosen reviews with and without the suspect ones. The subject may be empty.
func (r Reader) Sway(ctx context.Context, f Filter, subject string) (Sway, error) {
	s := Sway{Periods: []SwayedPeriod{}, Products: []SwayedProduct{}, Subjects: []SwayedSubject{}}
	f.Suspects = ""
	q, err := r.newQuery(ctx, f)
	if err == nil {
		q, err = q.withStandingSums(ctx)
	}
	if err != nil {
		return s, err
	}
	suspect := q
	suspect.Suspects = onlySuspects
	only, byProduct, err := suspect.suspectVolumes(ctx)
	if err != nil || len(only.dated) == 0 && only.undated.Reviews == 0 {
		return s, err
	}
	all, err := q.calendar(ctx)
	if err != nil {
		return s, err
	}
	w := all.window()
	for _, p := range []Period{w.Before, w.Now} {
		if p != (Period{}) && p != f.chosen() && only.in(p).Reviews > 0 {
			s.Periods = append(s.Periods, SwayedPeriod{p, swayed(all.in(p), only.in(p))})
		}
	}
	if only.chosen().Reviews == 0 {
		return s, nil
	}
	s.Chosen = new(swayed(all.chosen(), only.chosen()))
	if s.Subjects, err = suspect.swayedSubjects(ctx, subject); err != nil || len(f.Products) == 1 {
		return s, err
	}
	s.Products, err = q.swayedProducts(ctx, byProduct, s.Chosen.With.Reviews)
	return s, err
}

// suspectVolumes counts the suspect reviews of all time by day, and those of the filter's range by product.
// It fills in only what [Totals] has.
func (q query) suspectVolumes(ctx context.Context) (c calendar, byProduct map[string]Volume, _ error) {
	c.filter, byProduct, q.HasPeriod = q.Filter, map[string]Volume{}, false
	var product string
	var d datedVolume
	err := q.each(ctx, "suspect_volumes", []any{
		(*string)(&d.From), (*string)(&d.To), &product, &d.Reviews, &d.Rated, &d.StarsSum, &d.Complaining,
	}, func() {
		if d.From == "" {
			c.undated.add(d.Volume)
		} else {
			c.dated = append(c.dated, d)
		}
		if product != "" && (!q.Ranged() || d.From != "" && q.chosen().holds(d.Period)) {
			sum := byProduct[product]
			sum.add(d.Volume)
			byProduct[product] = sum
		}
	})
	return c, byProduct, err
}

func swayed(all, suspect Volume) Swayed {
	return Swayed{Totals{all.Reviews, all.Rated, all.StarsSum, all.Complaining}, Totals{
		all.Reviews - suspect.Reviews, all.Rated - suspect.Rated, all.StarsSum - suspect.StarsSum,
		all.Complaining - suspect.Complaining,
	}}
}

// swayedProducts leaves out a product that has all the chosen reviews, since it would say nothing new.
func (q query) swayedProducts(ctx context.Context, suspect map[string]Volume, chosen uint64) ([]SwayedProduct, error) {
	products := []SwayedProduct{}
	var product string
	var all Volume
	q = q.with("swayed", append(slices.Collect(maps.Keys(suspect)), ""))
	err := q.each(ctx, "product_ratings", []any{&product, &all.Reviews, &all.Rated, &all.StarsSum}, func() {
		if part, has := suspect[product]; has && all.Reviews < chosen {
			part.Complaining = 0
			products = append(products, SwayedProduct{product, swayed(all, part)})
		}
	})
	slices.SortFunc(products, func(a, b SwayedProduct) int {
		return cmp.Or(cmp.Compare(b.shift(), a.shift()), cmp.Compare(a.Product, b.Product))
	})
	return products[:min(len(products), mostSwayed)], err
}

func (q query) swayedSubjects(ctx context.Context, subject string) ([]SwayedSubject, error) {
	subjects := []SwayedSubject{}
	var s SwayedSubject
	q.Search.Subject = subject
	err := q.about(subject).withoutHidden().with("limit", mostSwayed).each(ctx, "swayed_subjects",
		slices.Concat([]any{&s.Name}, s.fields()), func() { subjects = append(subjects, s) })
	return subjects, err
}
