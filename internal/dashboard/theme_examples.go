package dashboard

import (
	"context"
	"errors"
	"fmt"

	"opine/infer"
	"opine/internal/insight"
	"opine/internal/insight/themes"
)

func (a api) themeExamples() {
	route(a, "GET /api/themes/candidates", "The problems that mean about the same as an example, the nearest first",
		func(ctx context.Context, in *struct {
			insight.Filter
			Example string `query:"example" required:"true" maxLength:"200" doc:"A complaint or a request, in any words"`
		}) ([]insight.Candidate, error) {
			embed, err := a.embed(ctx, in.Version)
			if err != nil {
				return nil, err
			}
			return a.reader.Candidates(ctx, in.Filter, in.Example, embed)
		})
	route(a, "GET /api/themes/preview", "The reviews that a theme of some problems would hold, the latest first",
		func(ctx context.Context, in *struct {
			insight.Filter
			Problems []string `query:"problem,explode" maxItems:"100" doc:"Their ids"`
			Limit    int      `query:"limit" minimum:"1" maximum:"100" default:"5"`
		}) (insight.Found, error) {
			return a.reader.Preview(ctx, in.Filter, in.Problems, in.Limit)
		})
	route(a, "GET /api/themes/problems", "The problems that themes hold, by the ids under which they hold them",
		func(ctx context.Context, in *Pinned) (map[string]insight.Title, error) {
			set, err := themes.Load(ctx, a.db)
			if err != nil {
				return nil, err
			}
			titles, err := a.reader.Titles(ctx, in.Version, insight.ByTheme)
			held := map[string]insight.Title{}
			for _, t := range set.Themes {
				for _, id := range t.Problems {
					held[id] = titles.Of(insight.ByProblem, id)
				}
			}
			return held, err
		})
}

// embed gives the vectors of a version's bundle, or of the active one's if none is named.
func (a api) embed(ctx context.Context, versionID string) (insight.Embed, error) {
	state, err := a.reader.State(ctx, versionID)
	if err != nil {
		return nil, err
	}
	history, err := a.db.History(ctx)
	return func(texts ...string) ([][]float32, error) {
		vectors, err := a.embedder.Vectors(ctx, history.Find(state.Version).Version, texts...)
		if errors.Is(err, infer.ErrNoVectors) {
			err = fmt.Errorf("%w: this version's model does not group complaints into problems. "+
				"Run opine replay --model builtin --promote", insight.ErrBadQuestion)
		}
		return vectors, err
	}, err
}
