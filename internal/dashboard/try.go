package dashboard

import (
	"context"
	"sync"

	"opine/infer"
	"opine/internal/insight"
	"opine/internal/store"
	"opine/internal/versions"
	"opine/schemas"
)

type textToTry struct {
	Text string `json:"text" maxLength:"5000"`
}

func (a api) try() {
	route(a, a.changesNothing("POST /api/try"), "Score a text with the active version's model, and store nothing",
		func(ctx context.Context, in *struct{ Body textToTry }) (insight.Review, error) {
			result, err := a.model.score(ctx, in.Body.Text)
			return insight.FromResult(result), err
		})
}

// model is the active version's. It is loaded when first asked for, and again after a promotion.
type model struct {
	db     *store.DB
	config infer.Config

	mutex  sync.Mutex
	bundle string
	scorer *infer.Scorer
}

func (m *model) score(ctx context.Context, text string) (schemas.Result, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	version, err := m.db.ActiveVersion(ctx)
	if err == nil && version.Bundle != m.bundle {
		err = m.load(ctx, version)
	}
	if err != nil {
		return schemas.Result{}, err
	}
	results, err := m.scorer.Score(ctx, schemas.Review{Text: text})
	if err != nil {
		return schemas.Result{}, err
	}
	return results[0], nil
}

func (m *model) load(ctx context.Context, version store.Version) error {
	m.release()
	loaded, err := versions.Load(ctx, m.db, version, m.config)
	if err == nil {
		m.bundle, m.scorer = version.Bundle, loaded.Scorer
	}
	return err
}

func (m *model) release() {
	if m.scorer != nil {
		m.scorer.Close()
	}
	m.bundle, m.scorer = "", nil
}

func (m *model) close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.release()
}
