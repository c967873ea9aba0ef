package problems

import (
	"context"
	"errors"
	"strings"
	"sync"

	"opine/infer"
	"opine/internal/store"
	"opine/internal/versions"
)

// Embedder gives the vectors of any version's bundle. It loads one when first asked, and keeps the latest.
// It is safe for concurrent use, and must be closed.
type Embedder struct {
	db *store.DB

	mutex  sync.Mutex
	bundle string
	// loaded is nil for a bundle without vectors.
	loaded *infer.Embedder
}

// NewEmbedder loads nothing.
func NewEmbedder(db *store.DB) *Embedder { return &Embedder{db: db} }

// Vectors returns one for each text, or [infer.ErrNoVectors]. catalogue.Nearest finds the problems near one.
func (e *Embedder) Vectors(ctx context.Context, version store.Version, texts ...string) ([][]float32, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if err := e.load(ctx, version); err != nil {
		return nil, err
	}
	lower := make([]string, len(texts))
	for i, text := range texts {
		lower[i] = strings.ToLower(text)
	}
	return e.loaded.Vectors(ctx, lower...)
}

// sameProblem returns the bundle's [infer.Embedder.SameProblem], or [infer.ErrNoVectors].
func (e *Embedder) sameProblem(ctx context.Context, version store.Version) (float64, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if err := e.load(ctx, version); err != nil {
		return 0, err
	}
	return e.loaded.SameProblem(), nil
}

func (e *Embedder) load(ctx context.Context, version store.Version) error {
	if version.Bundle != e.bundle {
		e.release()
		bundle, err := versions.BundleOf(ctx, e.db, version)
		if err != nil {
			return err
		}
		if e.loaded, err = infer.NewEmbedder(bundle); err != nil && !errors.Is(err, infer.ErrNoVectors) {
			return err
		}
		e.bundle = version.Bundle
	}
	if e.loaded == nil {
		return infer.ErrNoVectors
	}
	return nil
}

func (e *Embedder) release() {
	if e.loaded != nil {
		e.loaded.Close()
	}
	e.bundle, e.loaded = "", nil
}

// Close frees the bundle's graph.
func (e *Embedder) Close() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.release()
}
