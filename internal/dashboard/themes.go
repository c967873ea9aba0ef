package dashboard

import (
	"context"

	"opine/internal/insight"
	"opine/internal/insight/themes"
)

func (a api) themes() {
	route(a, "GET /api/themes", "The user's themes", func(ctx context.Context, _ *struct{}) (themes.Set, error) {
		return themes.Load(ctx, a.db)
	})
	route(a, "PUT /api/themes", "Replace them. This covers all history at once",
		func(ctx context.Context, in *struct{ Body themes.Set }) (themes.Set, error) {
			return themes.Save(ctx, a.db, in.Body)
		})
	route(a, "GET /api/themes/starters", "The names of the starter sets",
		func(context.Context, *struct{}) ([]string, error) {
			return themes.StarterNames(), nil
		})
	route(a, "POST /api/themes/starters", "Add a starter set to the themes",
		func(ctx context.Context, in *struct{ Body starterChoice }) (themes.Set, error) {
			starter, err := themes.Starter(in.Body.Name)
			if err != nil {
				return starter, err
			}
			return themes.Add(ctx, a.db, starter)
		})
	route(a, "GET /api/themes/suggestions", "The largest aspects in no theme, and where they may belong",
		func(ctx context.Context, in *Pinned) ([]insight.Unthemed, error) {
			return a.reader.Unthemed(ctx, in.Version)
		})
}

type starterChoice struct {
	Name string `json:"name"`
}
