package dashboard

import (
	"context"

	"opine/internal/insight"
	"opine/internal/insight/themes"
)

func (a api) themes() {
	a.themeExamples()
	route(a, "GET /api/themes", "The user's themes", func(ctx context.Context, _ *struct{}) (themes.Set, error) {
		return themes.Load(ctx, a.db)
	})
	route(a, "POST /api/themes/edits", "Change one theme, or hide aspects. Others' changes are left alone",
		func(ctx context.Context, in *struct{ Body themes.Operation }) (themes.Changed, error) {
			return themes.Apply(ctx, a.db, in.Body, author(ctx))
		})
	route(
		a,
		"PUT /api/themes",
		"Replace them all. A theme keeps its categories, problems and products if you leave those out",
		func(ctx context.Context, in *struct{ Body replacement }) (themes.Changed, error) {
			return themes.Save(ctx, a.db, in.Body.Set, author(ctx))
		},
	)
	route(a, "GET /api/themes/starters", "The names of the starter sets",
		func(context.Context, *struct{}) ([]string, error) {
			return themes.StarterNames(), nil
		})
	route(a, "POST /api/themes/starters", "Add a starter set to the themes",
		func(ctx context.Context, in *struct{ Body starterChoice }) (themes.Changed, error) {
			starter, err := themes.Starter(in.Body.Name)
			if err != nil {
				return themes.Changed{}, err
			}
			return themes.Add(ctx, a.db, starter.For(in.Body.Products), author(ctx))
		})
	route(a, "GET /api/themes/suggestions", "The largest aspects in no theme, and where they may belong",
		func(ctx context.Context, in *Pinned) ([]insight.Unthemed, error) {
			return a.reader.Unthemed(ctx, in.Version)
		})
}

// replacement lets a program change the answer to its last request, and send that back.
type replacement struct {
	themes.Set
	Edit string `json:"edit" required:"false" doc:"Ignored"`
}

type starterChoice struct {
	Name     string   `json:"name"`
	Products []string `json:"products" required:"false" doc:"Limits the added themes to these"`
}
