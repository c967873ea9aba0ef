package dashboard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"go.uber.org/zap"

	"opine/internal/edits"
	"opine/internal/insight"
	"opine/internal/insight/themes"
	"opine/internal/store"
)

// api is the routes under /api. Their types give the OpenAPI description, and check each request.
type api struct {
	*Server
	huma huma.API
}

func (s *Server) api(mux *http.ServeMux) {
	huma.DefaultArrayNullable = false
	config := huma.DefaultConfig("opine", "1")
	config.Info.Description = "What the dashboard shows. Figures count reviews, each once, unless they say mentions."
	// Huma's own page for the description would load from a CDN.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/openapi", "", "", nil
	config.RejectUnknownQueryParameters = true
	limitBodies(&config)
	a := api{s, humago.New(mux, config)}
	a.figures()
	a.problems()
	a.reviews()
	a.themes()
	a.suspects()
	a.answers()
	a.edits()
	a.events()
	a.corrections()
	a.turningPoints()
	a.user()
	a.imports()
	a.try()
	a.pipeline()
}

// route serves a pattern such as "GET /api/state".
func route[In, Out any](a api, pattern, summary string, answer func(context.Context, *In) (Out, error)) {
	huma.Register(a.huma, operation(pattern, summary), func(ctx context.Context, in *In) (*struct{ Body Out }, error) {
		out, err := inTurn(ctx, a, func() (Out, error) { return answer(ctx, in) })
		if err != nil {
			return nil, err
		}
		return &struct{ Body Out }{out}, nil
	})
}

func operation(pattern, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	id := strings.NewReplacer(" /api/", "-", "/", "-", ".", "-").Replace(strings.ToLower(pattern))
	return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, MaxBodyBytes: themes.MaxBytes}
}

// explain gives an error its status, and words that a reader can act on.
func (a api) explain(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, insight.ErrBadQuestion), errors.Is(err, themes.ErrInvalid), errors.Is(err, edits.ErrInvalid):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, themes.ErrConflict), errors.Is(err, edits.ErrConflict):
		return huma.Error409Conflict(err.Error())
	case errors.Is(err, edits.ErrUnknown):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, insight.ErrVersionGone):
		return huma.Error410Gone(err.Error())
	case ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded):
		return huma.Error504GatewayTimeout(fmt.Sprintf(
			"there was no answer within %s. Narrow the filters, or raise --query-timeout", a.config.QueryTimeout))
	case a.outdated(ctx, err):
		return huma.Error503ServiceUnavailable(fmt.Sprintf("database %s is of an earlier release. Run opine migrate",
			a.db.Name()))
	case a.unused(ctx, err):
		return huma.Error503ServiceUnavailable(fmt.Sprintf("nothing has run on database %s yet. Start opine run",
			a.db.Name()))
	}
	a.log.Warn("cannot answer a request", zap.Error(err))
	if store.Outage(err) {
		return huma.Error503ServiceUnavailable("ClickHouse is out of reach or overloaded")
	}
	return huma.Error500InternalServerError("the request failed. The dashboard's log says why")
}

// outdated reports whether an error comes of a database that is in use, but lacks a migration.
func (a api) outdated(ctx context.Context, err error) bool {
	if !a.unused(ctx, err) {
		return false
	}
	_, versionErr := a.db.ActiveVersion(ctx)
	return versionErr == nil && !errors.Is(err, store.ErrNoVersion)
}

// unused reports whether an error comes of a database on which no worker has run.
func (a api) unused(ctx context.Context, err error) bool {
	return errors.Is(err, store.ErrNoVersion) ||
		store.Refused(err) && errors.Is(a.db.CheckMigrated(ctx), store.ErrNotMigrated)
}
