package insight

import (
	"cmp"
	"context"
	"slices"
	"time"

	"opine/internal/insight/catalogue"
	"opine/internal/insight/stats"
	"opine/internal/insight/turning"
)

// problemsNamed is how many a turning point names.
const problemsNamed = 3

// Level is the time on one side of a turning point, up to the next one.
type Level struct {
	Period
	Reviews uint64 `json:"reviews" doc:"Those that the mean or the share is of. Days of a passing spike are left out"`
}

// TurningPoint is a day around which a rating or a share of complaints changed, and stayed changed.
type TurningPoint struct {
	Day     Day     `json:"day" format:"date" doc:"The first of the new level"`
	Product string  `json:"product" doc:"Empty for all reviews together"`
	Of      string  `json:"of" doc:"stars, or a category"`
	Before  float64 `json:"before" doc:"The mean rating, or the share of all reviews that complain, from 0 to 1"`
	After   float64 `json:"after"`
	// Problems are only looked for by [Reader.TurningPoints].
	Problems []MovedProblem `json:"problems" doc:"Those whose complaints moved with it beyond chance, up to three"`

	Change      string `json:"change" doc:"In words, such as: Fell from 4.8 to 1.3 stars around 1 August 2025"`
	Text        string `json:"text" doc:"A sentence that also names the product and the problems, and then the caveat"`
	Caveat      string `json:"caveat" doc:"Empty, unless suspect reviews may have made the point"`
	Worse       bool   `json:"worse" doc:"The rating fell, or the complaints rose"`
	Headline    bool   `json:"headline" doc:"Unset for complaints that only go with a point of the rating, or that name no cause, as in the category overall"`
	Whole       bool   `json:"whole" doc:"It is of at least nine in ten of the reviews of the filter's products"`
	Likely      Period `json:"likely" doc:"The days on which it may well have been, 19 times in 20"`
	LevelBefore Level  `json:"level_before"`
	LevelAfter  Level  `json:"level_after"`

	stored turning.Stored
}

// MovedProblem is one whose complaints changed at a turning point.
type MovedProblem struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Moved string `json:"moved" enum:"began,grew,faded"`
}

// TurningPoints returns those of the filter's products over all their history, the latest first. They are found in
// all of a product's reviews, so the filter's range and sources only choose among them.
func (r Reader) TurningPoints(ctx context.Context, f Filter) ([]TurningPoint, error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return nil, err
	}
	points, err := q.turningPoints(ctx, true)
	points = slices.DeleteFunc(points, func(p TurningPoint) bool { return !f.chosen().holds(Period{p.Day, p.Day}) })
	if err != nil || len(points) == 0 {
		return points, err
	}
	known, err := catalogue.Load(ctx, r.db, q.state.Version)
	for i, p := range points {
		points[i].Problems = p.movedProblems(known)
		points[i].Text = points[i].sentence()
	}
	return points, err
}

// Headlines returns the latest of the points that are worth a line on a front page, up to a number.
// The latest of a rating is always among them.
func Headlines(points []TurningPoint, most int) []TurningPoint {
	points = slices.DeleteFunc(slices.Clone(points), func(p TurningPoint) bool { return !p.Headline })
	if i := slices.IndexFunc(points, func(p TurningPoint) bool { return p.Of == turning.Stars }); i >= most {
		points[most-1] = points[i]
	}
	return points[:min(len(points), most)]
}

func (q query) turningPoints(ctx context.Context, withComplaints bool) ([]TurningPoint, error) {
	stored, err := turning.Load(ctx, q.db, turning.Scope{
		Version: q.state.Version, Products: q.Products, Sources: q.Sources, WithComplaints: withComplaints,
	})
	day := func(t time.Time) Day { return Day(t.Format(time.DateOnly)) }
	ofStars := map[string][]turning.Point{}
	for _, s := range stored {
		if s.Of == turning.Stars {
			ofStars[s.Product] = append(ofStars[s.Product], s.Point)
		}
	}
	points := []TurningPoint{}
	for _, s := range stored {
		p := TurningPoint{
			Day: day(s.Day), Product: s.Product, Of: s.Of, Before: s.Before, After: s.After, Problems: []MovedProblem{},
			Worse: s.Rose() != (s.Of == turning.Stars), Likely: Period{day(s.Earliest), day(s.Latest)},
			LevelBefore: Level{Period{day(s.Since), day(s.Day).Add(-1)}, s.ReviewsBefore},
			LevelAfter:  Level{Period{day(s.Day), day(s.Until)}, s.ReviewsAfter}, Whole: s.Whole, stored: s,
		}
		goesWithStars := slices.ContainsFunc(ofStars[s.Product], func(stars turning.Point) bool {
			return stars.Rose() != s.Rose() && stars.Meets(s.Point)
		})
		p.Headline = s.Of == turning.Stars || !goesWithStars && !namesNoCause(s.Of)
		p.Change, p.Caveat = p.change(), p.caveat()
		p.Text = p.sentence()
		points = append(points, p)
	}
	return points, err
}

// namesNoCause reports whether a category holds verdicts and leftovers, and not things to fix.
func namesNoCause(category string) bool {
	return IsOutcome(category) || category == "other"
}

// movedProblems tests each problem for a rise where things got worse, and for a fall where they got better.
func (p TurningPoint) movedProblems(known catalogue.Catalogue) []MovedProblem {
	near, places := p.stored.Near, map[string]int{}
	var all []stats.Complaints
	for _, c := range p.stored.Complaints {
		problem := known.OfGroup(c.Group)
		if problem == nil || problem.Hidden || problem.Request ||
			p.Of == turning.Stars &&
				namesNoCause(problem.Category) || p.Of != turning.Stars && p.Of != problem.Category {
			continue
		}
		if _, seen := places[problem.ID]; !seen {
			places[problem.ID] = len(all)
			all = append(all, stats.Complaints{
				Target: stats.Target{
					Subject: problem.ID,
				},
				Now:    stats.Share{Of: near.After},
				Before: stats.Share{Of: near.Before},
			})
		}
		// A review with findings in two of a problem's groups counts twice here, which only the ranking sees.
		sum := &all[places[problem.ID]]
		sum.Now.Reviews, sum.Before.Reviews = min(
			near.After,
			sum.Now.Reviews+c.After,
		), min(
			near.Before,
			sum.Before.Reviews+c.Before,
		)
	}
	if !p.Worse {
		for i := range all {
			all[i] = all[i].Reversed()
		}
	}
	rises, _ := stats.Rises(all, changesAlpha)
	slices.SortStableFunc(
		rises,
		func(a, b stats.Rise) int { return cmp.Compare(b.Now.Beyond(b.Before), a.Now.Beyond(a.Before)) },
	)
	moved := []MovedProblem{}
	for _, rise := range rises[:min(len(rises), problemsNamed)] {
		m := MovedProblem{ID: rise.Subject, Name: known.Find(rise.Subject).Name, Moved: "faded"}
		if p.Worse {
			m.Moved = "grew"
			if rise.Ratio() >= newRatio {
				m.Moved = "began"
			}
		}
		moved = append(moved, m)
	}
	return moved
}
