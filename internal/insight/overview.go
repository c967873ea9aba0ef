package insight

import (
	"cmp"
	"context"
	"slices"
)

// Tally counts the reviews that mention a subject. One review can have several sentiments on it.
type Tally struct {
	Reviews  uint64 `json:"reviews"`
	Positive uint64 `json:"positive"`
	Neutral  uint64 `json:"neutral"`
	Negative uint64 `json:"negative"`
	Mentions uint64 `json:"mentions" doc:"Counts a review as often as it mentions the subject"`
}

func (t *Tally) fields() []any {
	return []any{&t.Reviews, &t.Positive, &t.Neutral, &t.Negative, &t.Mentions}
}

func (t *Tally) add(o Tally) {
	*t = Tally{
		t.Reviews + o.Reviews, t.Positive + o.Positive, t.Neutral + o.Neutral, t.Negative + o.Negative,
		t.Mentions + o.Mentions,
	}
}

// Ranking says which subjects to list.
type Ranking struct {
	Rank     string `query:"rank" enum:"positive,negative" doc:"Ranks by the reviews of this sentiment, in place of all that mention a subject"`
	Limit    int    `query:"limit" minimum:"1" maximum:"10000" default:"30"`
	Unthemed bool   `query:"unthemed" doc:"Lists only aspects that are in no theme"`
	Category string `query:"category" doc:"Lists only the problems of this category"`
}

// Subject is a line of the overview.
type Subject struct {
	Name     string `json:"name"`
	ID       string `json:"id" doc:"What to keep in a link"`
	Category string `json:"category,omitempty" doc:"That of a problem"`
	Tally
	Now    Tally `json:"now"`
	Before Tally `json:"before"`
}

// Stretch is a period with its reviews.
type Stretch struct {
	Period
	Volume Volume `json:"volume"`
}

// Periods are two that are compared. Both are null where no review is dated.
type Periods struct {
	Now           *Stretch       `json:"now" required:"false"`
	Before        *Stretch       `json:"before" required:"false"`
	TurningPoints []TurningPoint `json:"turning_points" doc:"The latest that lie within them, up to three, without their problems"`
}

func (c calendar) periods(w Window) Periods {
	if w == (Window{}) {
		return Periods{TurningPoints: []TurningPoint{}}
	}
	return Periods{&Stretch{w.Now, c.in(w.Now)}, &Stretch{w.Before, c.in(w.Before)}, c.mentioned(w)}
}

// Overview is what the chosen reviews are about.
type Overview struct {
	Volume Volume `json:"volume"`
	Periods
	Trend    Trend     `json:"trend"`
	Subjects []Subject `json:"subjects"`
	// SubjectCount can be more than are listed.
	SubjectCount uint64 `json:"subject_count"`
}

// Overview ranks the subjects, and compares the recent period with the time before it.
func (r Reader) Overview(ctx context.Context, f Filter, ranking Ranking, step Step) (o Overview, _ error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return o, err
	}
	c, err := q.calendar(ctx)
	if err != nil {
		return o, err
	}
	w := c.window()
	o = Overview{Volume: c.chosen(), Periods: c.periods(w), Trend: c.trend(step)}
	o.Subjects, o.SubjectCount, err = q.subjects(ctx, ranking, w)
	return o, err
}

// Subjects ranks them without comparing periods.
func (r Reader) Subjects(ctx context.Context, f Filter, ranking Ranking) ([]Subject, error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return nil, err
	}
	subjects, _, err := q.subjects(ctx, ranking, Window{})
	return subjects, err
}

func (q query) subjects(ctx context.Context, ranking Ranking, w Window) (subjects []Subject, count uint64, _ error) {
	now, before := w.Now, w.Before
	if w == (Window{}) {
		now = Period{lastDay, firstDay} // It ends before it starts, so it holds no review.
		before = now
	}
	if q.Ranged() {
		q = q.limitedTo(Period{min(q.chosen().From, before.From), q.chosen().To})
	}
	q = q.during("chosen", q.chosen()).during("now", now).during("before", before).
		withoutHidden().with("rank", ranking.Rank).with("limit", ranking.Limit)
	if ranking.Unthemed {
		q = q.onlyUnthemed()
	}
	if ranking.Category != "" && q.By == ByProblem {
		q = q.onlyProblemsOf(ranking.Category)
	}
	type ranked struct {
		Subject
		key, weight uint64
	}
	var all []ranked
	var s ranked
	var day string
	days := map[uint64]string{}
	fields := []any{&s.key, &s.Name, &day, &s.weight}
	err := q.each(ctx, "subjects.sql",
		slices.Concat(fields, s.fields(), s.Now.fields(), s.Before.fields(), []any{&count}), func() {
			all, days[s.key] = append(all, s), day
		})
	if err == nil && q.By == ByAspect {
		var names map[uint64]string
		names, err = q.aspectNames(ctx, days)
		for i, s := range all {
			all[i].Name = names[s.key]
		}
	}
	slices.SortFunc(
		all,
		func(a, b ranked) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.Name, b.Name)) },
	)
	subjects = []Subject{}
	for _, s := range all[:min(len(all), ranking.Limit)] {
		title := q.title(s.Name)
		s.ID, s.Category = title.ID, title.Category
		subjects = append(subjects, s.Subject)
	}
	return subjects, count, err
}
