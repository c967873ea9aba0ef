package insight

import "context"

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

func (q query) subjects(ctx context.Context, ranking Ranking, w Window) ([]Subject, uint64, error) {
	if q.HasWindow = w != (Window{}); q.HasWindow && q.Ranged() {
		q = q.limitedTo(Period{min(q.chosen().From, w.Before.From), q.chosen().To})
	}
	q = q.during("chosen", q.chosen()).during("now", w.Now).during("before", w.Before).withoutHidden()
	if ranking.Unthemed {
		q = q.onlyUnthemed()
	}
	if ranking.Category != "" && q.By == ByProblem {
		q = q.onlyProblemsOf(ranking.Category)
	}
	top, count, err := q.tallies(ctx, ranking.Rank, ranking.Limit)
	subjects := []Subject{}
	for _, s := range top {
		// The template "part" has a bit for each period.
		in := func(bit uint8) Tally { return s.tally(func(part uint8) bool { return part&bit != 0 }) }
		title := q.title(s.name)
		subjects = append(subjects, Subject{s.name, title.ID, title.Category, in(1), in(2), in(4)})
	}
	return subjects, count, err
}
