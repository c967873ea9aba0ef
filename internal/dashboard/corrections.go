package dashboard

import (
	"context"

	"opine/internal/corrections"
	"opine/internal/record"
	"opine/internal/versions"
)

func (a api) corrections() {
	route(a, "GET /api/corrections/review", "A review's sentences, with the findings that hold now",
		func(ctx context.Context, in *struct {
			Topic string `query:"topic" required:"true"`
			ID    string `query:"id" required:"true"`
		}) (corrections.OpenReview, error) {
			return corrections.Open(ctx, a.db, record.ReviewKey{Topic: in.Topic, ID: in.ID})
		})
	route(a, "POST /api/corrections", "Confirm a sentence's findings, or add, change or remove one",
		func(ctx context.Context, in *struct{ Body corrections.Correction }) (Saved, error) {
			id, err := corrections.Correct(ctx, a.db, in.Body, author(ctx))
			return Saved{id}, err
		})
	route(a, "GET /api/corrections/queue", "The reviews that are most worth checking",
		func(ctx context.Context, in *struct {
			Limit int `query:"limit" minimum:"1" maximum:"60" default:"6"`
		}) ([]corrections.Doubt, error) {
			return corrections.Queue(ctx, a.db, in.Limit)
		})
	route(a, "GET /api/corrections/score", "How the active model does on the checked sentences",
		func(ctx context.Context, _ *struct{}) (corrections.ModelScore, error) {
			labels, err := corrections.ReadLabels(ctx, a.db)
			return labels.Mark(), err
		})
	route(a, "GET /api/versions/stars", "How each version's findings agree with the stars, by product",
		func(ctx context.Context, in *struct {
			Products int `query:"products" minimum:"0" maximum:"1000" default:"20"`
		}) ([]versions.VersionAgreement, error) {
			return versions.AgreementWithStars(ctx, a.db, in.Products)
		})
}
