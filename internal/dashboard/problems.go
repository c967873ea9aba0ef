package dashboard

import (
	"bytes"
	"context"
	"fmt"

	"github.com/danielgtaylor/huma/v2"

	"opine/internal/digest"
	"opine/internal/insight"
	"opine/internal/insight/catalogue"
)

// ProblemOperation has a name of its own in the API's description.
type ProblemOperation catalogue.Operation

func (a api) problems() {
	route(a, "GET /api/problems", "What to fix first, what is asked for, and what is loved",
		func(ctx context.Context, in *struct {
			insight.Filter
			insight.Listing
		}) (insight.Priorities, error) {
			return a.reader.Priorities(ctx, in.Filter, in.Listing)
		})
	route(a, "GET /api/problems/similar", "The problems that one might be merged with, the most similar first",
		func(ctx context.Context, in *struct {
			Pinned
			Problem string `query:"problem" required:"true" doc:"Its id"`
			Text    string `query:"q" maxLength:"200" doc:"Text that their names must hold, in any letter case"`
		}) ([]catalogue.Problem, error) {
			return a.reader.SimilarProblems(ctx, in.Version, in.Problem, in.Text)
		})
	route(a, "POST /api/problems/edits", "Rename, merge, separate, hide or show a problem",
		func(ctx context.Context, in *struct{ Body ProblemOperation }) (Saved, error) {
			version, err := a.db.ActiveVersion(ctx)
			if err != nil {
				return Saved{}, err
			}
			e, err := catalogue.Apply(ctx, a.db, version.ID, author(ctx), catalogue.Operation(in.Body))
			return Saved{e.ID}, err
		})
	a.digest()
}

type digestFile struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (a api) digest() {
	export := operation("GET /api/digest", "The front page as one file that can be forwarded")
	export.Responses = map[string]*huma.Response{
		"200": {Description: "OK", Content: map[string]*huma.MediaType{"text/html": {}, "text/markdown": {}}},
	}
	huma.Register(a.huma, export, func(ctx context.Context, in *struct {
		insight.Filter
		Format digest.Format `query:"format" enum:"html,markdown" default:"html"`
	}) (*digestFile, error) {
		return inTurn(ctx, a, func() (*digestFile, error) {
			d, err := digest.Build(ctx, a.reader, in.Filter, nil)
			if err != nil {
				return nil, err
			}
			var file bytes.Buffer
			err = d.Write(&file, in.Format)
			extension := map[digest.Format]string{digest.HTML: "html", digest.Markdown: "md"}[in.Format]
			return &digestFile{
				Type:        fmt.Sprintf("text/%s; charset=utf-8", in.Format),
				Disposition: fmt.Sprintf(`attachment; filename="digest-%s.%s"`, d.Day, extension),
				Body:        file.Bytes(),
			}, err
		})
	})
}
