package insight

import (
	"cmp"
	"context"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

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
	if err == nil {
		q, err = q.withStandingSums(ctx)
	}
	if err != nil {
		return u, err
	}
	q = q.with("today", string(q.state.Today)).with("handled", handled).with("offset", offset).with("limit", limit)
	var days []rank
	var day rank
	var count uint64
	if err := q.each(ctx, "urgent_days", []any{&day.day, &day.urgency, &count}, func() {
		days, u.Total = append(days, day), u.Total+count
	}); err != nil || u.Total <= uint64(offset) {
		return u, err
	}
	page, err := q.mostUrgent(ctx, days, offset, limit)
	if err != nil || len(page) == 0 {
		return u, err
	}
	reviews, err := q.fetchRanked(ctx, page)
	for _, p := range page {
		if review, remains := reviews[p.key]; remains {
			urgent := Urgent{Review: review, Urgency: p.urgency, Signs: review.signs()}
			if p.waiting >= 0 {
				urgent.Waiting = new(p.waiting)
			}
			u.Reviews = append(u.Reviews, urgent)
		}
	}
	return u, err
}

// rank is a place in the list: the most urgent come first, and of those the latest.
type rank struct {
	urgency float64
	day     string
}

func (r rank) isAfter(other rank) bool {
	return cmp.Or(cmp.Compare(r.urgency, other.urgency), cmp.Compare(r.day, other.day)) < 0
}

type rankedReview struct {
	key
	rank
	// waiting is -1 unless it is dated by day.
	waiting int64
}

// mostUrgent returns a page of the list. It takes the days in order, each with the best rank that it may hold, and
// reads only those that can reach the page.
func (q query) mostUrgent(ctx context.Context, days []rank, offset, limit int) ([]rankedReview, error) {
	// Each day has a review, so these fill the page. They are enough, unless one promised more than it has.
	for taken := min(len(days), offset+limit); ; {
		var read []string
		for _, d := range days[:taken] {
			read = append(read, d.day)
		}
		var page []rankedReview
		var r rankedReview
		err := q.with("days", read).each(ctx, "answer_first", []any{&r.topic, &r.id, &r.urgency, &r.day, &r.waiting},
			func() { page = append(page, r) })
		for taken < len(days) && !days[taken].isAfter(r.rank) {
			taken++
		}
		if err != nil || taken == len(read) {
			return page, err
		}
	}
}

// fetchRanked is like fetch, but spares ClickHouse working out the reviews' themes and problems.
func (q query) fetchRanked(ctx context.Context, page []rankedReview) (map[key]Review, error) {
	var topics, ids []string
	for _, r := range page {
		topics, ids = append(topics, r.topic), append(ids, r.id)
	}
	reviews := map[key]Review{}
	return reviews, q.with("topics", topics).with("ids", ids).run(ctx, "ranked_reviews", func(rows driver.Rows) error {
		var row fetchedRow
		err := rows.ScanStruct(&row)
		if err == nil {
			reviews[key{row.Topic, row.ID}] = row.review(Search{}, 0)
		}
		return err
	})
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
	MedianHours *float64 `json:"median_hours" doc:"From a review to its answer. Null if no answer has a date. A day without a time counts as 24. It is rounded to 5 minutes, from 2 hours to hours, and from 2 days to days"`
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
	if err == nil {
		q, err = q.withStandingSums(ctx)
	}
	if err != nil {
		return replies, err
	}
	var by, week string
	var stars uint8
	var unknown uint64
	var hours float64
	var a Answered
	fields := []any{&by, &week, &stars, &unknown, &a.Reviews, &a.Answered, &hours, &a.ByDay}
	err = q.each(ctx, "replies", fields, func() {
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
	})
	return replies, err
}
