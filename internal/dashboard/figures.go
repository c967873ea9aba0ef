package dashboard

import (
	"context"

	"opine/internal/insight"
)

// Huma fills only those embedded types that are exported.
type (
	// Pinned is a question that no filter narrows.
	Pinned struct {
		Version string `query:"version" doc:"Keeps to this version, even after another is promoted"`
	}
	// Stepped is a question with a trend.
	Stepped struct {
		Step insight.Step `query:"step" enum:"day,week,month,quarter,year" doc:"By default, and where it would give over 800 points, one that suits the data"`
	}
	// OfSubject is a question about one subject.
	OfSubject struct {
		insight.Filter
		Subject string `query:"subject" required:"true" doc:"An aspect, a category, a problem, a theme or an overall opinion, as by says"`
	}
)

func (a api) figures() {
	route(a, "GET /api/state",
		"The version, and how fresh its figures are. The version is empty until a worker has run",
		func(ctx context.Context, in *Pinned) (insight.State, error) {
			state, err := a.reader.State(ctx, in.Version)
			if err != nil && a.unused(ctx, err) {
				return insight.State{}, nil
			}
			return state, err
		})
	route(a, "GET /api/selection", "How many reviews the filters pick, and which they leave out",
		func(ctx context.Context, in *insight.Filter) (insight.Selection, error) {
			return a.reader.Selection(ctx, *in)
		})
	route(a, "GET /api/overview", "The ranked subjects, the volume and its trend",
		func(ctx context.Context, in *struct {
			insight.Filter
			insight.Ranking
			Stepped
		}) (insight.Overview, error) {
			return a.reader.Overview(ctx, in.Filter, in.Ranking, in.Step)
		})
	route(a, "GET /api/subject", "What a subject is called", func(ctx context.Context, in *struct {
		Pinned
		By      insight.Grouping `query:"by" enum:"aspect,category,problem,theme,overall" default:"aspect"`
		Subject string           `query:"subject" required:"true" doc:"Its id or its name"`
	}) (insight.Title, error) {
		titles, err := a.reader.Titles(ctx, in.Version, in.By)
		return titles.Of(in.By, in.Subject), err
	})
	route(a, "GET /api/subject/history", "A subject over time", func(ctx context.Context, in *struct {
		OfSubject
		Stepped
	}) (insight.History, error) {
		return a.reader.History(ctx, in.Filter, in.Subject, in.Step)
	})
	route(a, "GET /api/subject/details", "A subject's phrases, and its best and worst products",
		func(ctx context.Context, in *OfSubject) (insight.Details, error) {
			return a.reader.Details(ctx, in.Filter, in.Subject)
		})
	route(a, "GET /api/changes", "Subjects whose complaints rose beyond chance",
		func(ctx context.Context, in *struct {
			insight.Filter
			Around insight.Day `query:"around" format:"date" doc:"Compares the time from this day on with the time before, as for an event. from and to are then the outer ends"`
		}) (insight.Changes, error) {
			if in.Around != "" {
				return a.reader.ChangesAround(ctx, in.Filter, in.Around)
			}
			return a.reader.Changes(ctx, in.Filter)
		})
	route(a, "GET /api/stars", "How complaints and praise are associated with the rating",
		func(ctx context.Context, in *insight.Filter) (insight.Stars, error) { return a.reader.Stars(ctx, *in) })
	route(a, "GET /api/stars/shift", "What accounts for a change in the mean rating",
		func(ctx context.Context, in *struct {
			insight.Filter
			insight.Explaining
		}) (insight.Shift, error) {
			return a.reader.Shift(ctx, in.Filter, in.Explaining)
		})
	route(a, "GET /api/compare", "Products, sources, languages or an attribute's values side by side",
		func(ctx context.Context, in *struct {
			insight.Filter
			insight.Sides
			Limit int `query:"limit" minimum:"1" maximum:"1000" default:"20"`
		}) (insight.Comparison, error) {
			return a.reader.Compare(ctx, in.Filter, in.Sides, in.Limit)
		})
	route(a, "GET /api/compare/standouts",
		"The problems that are new in one version, or far more frequent on one side than on the others",
		func(ctx context.Context, in *struct {
			insight.Filter
			insight.Sides
		}) (insight.Standouts, error) {
			return a.reader.Standouts(ctx, in.Filter, in.Sides)
		})
	route(a, "GET /api/choices", "The 50 most frequent values of a filter", func(ctx context.Context, in *struct {
		Pinned
		Of   string `query:"of" required:"true" enum:"product,source,language,attribute,key" doc:"An attribute is NAME=VALUE, and a key its name"`
		Text string `query:"q" maxLength:"500" doc:"Text that they must hold, in any letter case"`
	}) ([]insight.Choice, error) {
		return a.reader.Choices(ctx, in.Version, in.Of, in.Text)
	})
}
