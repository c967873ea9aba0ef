package insight

import (
	"cmp"
	"context"

	"opine/internal/insight/urgency"
	"opine/schemas"
)

// Urgent is a review that waits for an answer.
type Urgent struct {
	Review  Review  `json:"review"`
	Urgency float64 `json:"urgency" doc:"The points of its words, stars, votes and age. One star alone gives 2"`
	Signs   []Sign  `json:"signs" doc:"What its words tell of"`
	Waiting *int64  `json:"waiting" doc:"Days since it was written. Null unless it is dated by day"`
}

// Sign is a reason to answer soon, with the customer's words that show it.
type Sign struct {
	Reason urgency.Reason `json:"reason" enum:"safety,legal,money,leaving"`
	Words  string         `json:"words"`
}

// Unanswered is a page of the reviews that have no reply, the most urgent first.
type Unanswered struct {
	Total   uint64   `json:"total"`
	Reviews []Urgent `json:"reviews"`
}

// AnswerFirst ranks the reviews that have no known reply: those that an editor has marked as handled, or the others.
// It leaves out suspect ones, unless the filter asks for them.
func (r Reader) AnswerFirst(ctx context.Context, f Filter, handled bool, offset, limit int) (Unanswered, error) {
	u := Unanswered{Reviews: []Urgent{}}
	f.Confidence, f.Suspects = 0, cmp.Or(f.Suspects, WithoutSuspects)
	q, err := r.searching(ctx, f, Search{})
	if err != nil {
		return u, err
	}
	q = q.with("today", string(q.state.Today)).with("handled", handled).with("offset", offset).with("limit", limit)
	if err := q.each(ctx, "count_unanswered", []any{&u.Total}, func() {}); err != nil || u.Total <= uint64(offset) {
		return u, err
	}
	var keys []key
	ranked := map[key]Urgent{}
	var k key
	var points float64
	var waiting int64
	if err := q.each(ctx, "answer_first", []any{&k.topic, &k.id, &points, &waiting}, func() {
		urgent := Urgent{Urgency: points}
		if waiting >= 0 {
			urgent.Waiting = new(waiting)
		}
		keys, ranked[k] = append(keys, k), urgent
	}); err != nil || len(keys) == 0 {
		return u, err
	}
	reviews, err := q.fetch(ctx, keys)
	for _, k := range keys {
		if review, remains := reviews[k]; remains {
			urgent := ranked[k]
			urgent.Review, urgent.Signs = review, review.signs()
			u.Reviews = append(u.Reviews, urgent)
		}
	}
	return u, err
}

// signs reads the review again, so that only its points need be stored, and none of its words.
func (r Review) signs() []Sign {
	text := []rune(r.Text)
	span := func(at Range) schemas.Span {
		return schemas.Span{Text: string(text[at.Start:at.End]), Start: at.Start, End: at.End}
	}
	var all schemas.Sentence
	for _, m := range r.Marks {
		all.Add(schemas.Finding{
			Aspect: schemas.Aspect{Span: span(m.Aspect)}, Phrase: span(m.Opinion), Kind: schemas.Kind(m.Kind),
			Sentiment: schemas.Sentiment(m.Sentiment), Category: m.Category, Confidence: m.Confidence,
		})
	}
	signs := []Sign{}
	for _, s := range urgency.Signs(r.Text, *cmp.Or(r.Stars, new(0.0)), []schemas.Sentence{all}) {
		signs = append(signs, Sign{s.Reason, s.Words})
	}
	return signs
}

// Answered counts the reviews of which it is known whether they were answered.
type Answered struct {
	Reviews  uint64 `json:"reviews"`
	Answered uint64 `json:"answered"`
	// MedianHours is of whole days where a review or its reply has no time of day.
	MedianHours *float64 `json:"median_hours" doc:"From a review to its answer. Null if no answer has a date. A day without a time counts as 24"`
	ByDay       bool     `json:"by_day" doc:"Most of them are dated only by day, so 0 hours means the same day"`
}

// AnsweredInWeek is of the reviews that were written in a week.
type AnsweredInWeek struct {
	Period
	Answered
}

// AnsweredByStars is of the reviews with a rating.
type AnsweredByStars struct {
	Stars int `json:"stars" doc:"Rounded. 0 is unrated"`
	Answered
}

// Replies says how many reviews were answered, and how soon.
type Replies struct {
	All     Answered          `json:"all"`
	Unknown uint64            `json:"unknown" doc:"Reviews whose file or topic does not say whether they were answered"`
	Weeks   []AnsweredInWeek  `json:"weeks" doc:"Those that have reviews, in order"`
	Stars   []AnsweredByStars `json:"stars"`
}

// Replies counts them by week and by stars.
func (r Reader) Replies(ctx context.Context, f Filter) (Replies, error) {
	replies := Replies{Weeks: []AnsweredInWeek{}, Stars: []AnsweredByStars{}}
	f.By = ByAspect
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return replies, err
	}
	var by, week string
	var stars int64
	var unknown uint64
	var hours float64
	var a Answered
	err = q.each(
		ctx,
		"replies",
		[]any{&by, &week, &stars, &unknown, &a.Reviews, &a.Answered, &hours, &a.ByDay},
		func() {
			if a.MedianHours = nil; hours >= 0 {
				a.MedianHours = new(hours)
			}
			switch {
			case by == "all":
				replies.All, replies.Unknown = a, unknown
			case a.Reviews == 0:
			case by == "stars":
				replies.Stars = append(replies.Stars, AnsweredByStars{int(stars), a})
			case week != "":
				replies.Weeks = append(replies.Weeks, AnsweredInWeek{weekly.around(Day(week)), a})
			}
		},
	)
	return replies, err
}
