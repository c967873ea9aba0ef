package dashboard

import (
	"context"

	"opine/internal/answers"
	"opine/internal/insight"
	"opine/internal/suspects"
)

// Paged is a question for a part of a list.
type Paged struct {
	insight.Filter
	Offset int `query:"offset" minimum:"0" maximum:"100000"`
	Limit  int `query:"limit" minimum:"1" maximum:"100" default:"20"`
}

func (a api) suspects() {
	route(a, "GET /api/suspects", "The groups of suspect reviews, the latest first",
		func(ctx context.Context, in *Paged) (insight.Suspects, error) {
			return a.reader.Suspects(ctx, in.Filter, in.Offset, in.Limit)
		})
	route(
		a,
		"GET /api/suspects/sway",
		"How far suspect reviews move the figures",
		func(ctx context.Context, in *struct {
			insight.Filter
			Subject string `query:"subject" doc:"As by says"`
		}) (insight.Sway, error) {
			return a.reader.Sway(ctx, in.Filter, in.Subject)
		},
	)
	route(a, "POST /api/exclusions", "Leave a group or one review out of all figures and alerts, or count it again",
		func(ctx context.Context, in *struct{ Body suspects.Exclusion }) (Saved, error) {
			edit, err := suspects.Exclude(ctx, a.db, in.Body, author(ctx))
			return Saved{edit.ID}, err
		})
}

func (a api) answers() {
	route(a, "GET /api/answer-first", "The reviews without a reply, the most urgent first",
		func(ctx context.Context, in *struct {
			Paged
			Handled bool `query:"handled" doc:"Lists those that are marked as handled, in place of the others"`
		}) (insight.Unanswered, error) {
			return a.reader.AnswerFirst(ctx, in.Filter, in.Handled, in.Offset, in.Limit)
		})
	route(a, "GET /api/replies", "The share of reviews that were answered, and how soon, by week and by stars",
		func(ctx context.Context, in *insight.Filter) (insight.Replies, error) {
			return a.reader.Replies(ctx, *in)
		})
	route(a, "POST /api/handled", "Take a review off the list of those to answer, or put it back",
		func(ctx context.Context, in *struct{ Body answers.Handling }) (Saved, error) {
			edit, err := answers.Handle(ctx, a.db, in.Body, author(ctx))
			return Saved{edit.ID}, err
		})
}
