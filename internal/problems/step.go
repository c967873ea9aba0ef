// Package problems is the step of the upkeep that puts each complaint and each request into a problem.
//
// Package grouping below it does the reasoning, and this one reads the findings and stores the result.
// internal/insight/catalogue reads the problems back, and keeps users' edits to them.
package problems

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"opine/aggregate"
	"opine/infer"
	"opine/internal/flow"
	"opine/internal/store"
)

const (
	// reviewsAtOnce take a few seconds if they are long and angry.
	reviewsAtOnce = 500
	// leasePause is how long to wait while another process is grouping.
	leasePause = time.Second
)

// Step groups the findings of reviews that have changed. It must be closed.
type Step struct {
	db       *store.DB
	embedder *Embedder
	holder   uuid.UUID

	// groups is nil until there is something to group, and after a failure.
	groups *stored
	// inherited is the version that was last given the ids of the others.
	inherited string
}

// NewStep loads nothing.
func NewStep(db *store.DB) *Step { return &Step{db: db, embedder: NewEmbedder(db), holder: uuid.New()} }

// Close frees the bundle's graph.
func (s *Step) Close() { s.embedder.Close() }

// Do groups some of the reviews that are waiting, and reports whether more are.
func (s *Step) Do(ctx context.Context, version store.Version) (more bool, _ error) {
	more, err := aggregate.Follow(ctx, s.db, version, "problems", reviewsAtOnce,
		func(ctx context.Context, changed aggregate.Changed) error { return s.handle(ctx, version, changed) })
	switch {
	case errors.Is(err, errLeased):
		return true, flow.Sleep(ctx, leasePause)
	case err != nil || more || s.inherited == version.ID:
		return more, err
	}
	if err := inherit(ctx, s.db, version.ID); err != nil {
		return false, err
	}
	s.inherited = version.ID
	return false, nil
}

func (s *Step) handle(ctx context.Context, version store.Version, changed aggregate.Changed) error {
	same, err := s.embedder.sameProblem(ctx, version)
	if errors.Is(err, infer.ErrNoVectors) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := s.lease(ctx, version.ID); err != nil {
		return err
	}
	if err = s.refresh(ctx, version.ID, same); err == nil {
		err = piece{s.groups, s.embedder, version}.group(ctx, changed)
	}
	if err != nil {
		s.groups = nil // It may be ahead of the database.
	}
	// The lease is given up also when the process is stopping, so that the next need not wait.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leasePause)
	defer cancel()
	_ = s.hold(ctx, version.ID, restingSeconds) // It runs out by itself.
	return err
}

// refresh reads the groups again, unless those in memory are the latest.
func (s *Step) refresh(ctx context.Context, version string, same float64) error {
	written, err := lastWritten(ctx, s.db, version)
	if err == nil && (s.groups == nil || s.groups.version != version || s.groups.written != written) {
		s.groups, err = load(ctx, s.db, version, same)
	}
	if err != nil {
		return err
	}
	return s.groups.pin(ctx)
}
