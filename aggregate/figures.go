// Package aggregate keeps the table review_figures up to date, at a cost of what has changed, and tells other
// steps of the upkeep which reviews those are. Package insight reads the figures, and docs/background/figures.md has
// the design. It is a stage of opine's pipeline, and not meant for other programs.
package aggregate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"opine/internal/flow"
	"opine/internal/store"
)

const (
	// A pass is left to the process that claimed it for ownersTime, and timePerReview more for each of its reviews.
	// Then any other process completes it.
	ownersTime    = 4 * time.Second
	timePerReview = 400 * time.Microsecond
	// ownerPoll is how often a process looks whether that one is done.
	ownerPoll = 200 * time.Millisecond
)

// Figures are those of a migrated database.
type Figures struct {
	db *store.DB
	// passSize is about the most reviews that one pass takes.
	passSize int
	// quietSeconds is how long a day must have been left alone before it is added up.
	quietSeconds int
}

// New returns the figures of a database.
func New(db *store.DB) Figures { return Figures{db: db, passSize: 50_000, quietSeconds: 120} }

// Refresh returns once the active version's figures hold all that was stored before the call.
func (f Figures) Refresh(ctx context.Context) error {
	version, err := f.db.ActiveVersion(ctx)
	if errors.Is(err, store.ErrNoVersion) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.RefreshVersion(ctx, version)
}

// RefreshVersion is Refresh for any version.
func (f Figures) RefreshVersion(ctx context.Context, version store.Version) (err error) {
	for _, step := range []func(context.Context, store.Version) (bool, error){f.Step, f.Sum} {
		for more := true; more && err == nil; {
			more, err = step(ctx, version)
		}
	}
	return err
}

// Step makes one pass over a version if there is anything to do, and reports whether more is waiting.
// Any number of processes may call it at once, and be killed at any point.
func (f Figures) Step(ctx context.Context, version store.Version) (more bool, err error) {
	if more, err = f.step(ctx, version.ID); err != nil {
		return false, fmt.Errorf("bring the figures of version %s up to date: %w", version.ID, err)
	}
	return more, nil
}

func (f Figures) step(ctx context.Context, version string) (more bool, _ error) {
	// The marks are read first. If a pass has struck one off by then, its claim or its outcome is seen below.
	marks, err := f.waitingMarks(ctx, version)
	if err != nil {
		return false, err
	}
	last, err := f.lastState(ctx, version)
	if err != nil {
		return false, err
	}
	begun, err := f.winningClaim(ctx, version, last.Sequence+1)
	switch {
	case err != nil:
		return false, err
	case begun != nil && begun.age < ownersTime+time.Duration(begun.size)*timePerReview:
		return true, flow.Sleep(ctx, ownerPoll)
	case begun != nil:
		return true, f.complete(ctx, begun)
	}

	p, err := f.plan(ctx, last, marks)
	if p == nil || err != nil {
		return false, err
	}
	if won, err := f.claim(ctx, p); !won || err != nil {
		return true, err
	}
	return p.outcome.sweeping() || len(p.marks) < len(marks) || len(marks) == mostMarks, f.apply(ctx, p)
}

// Recount asks for every version's figures to be made anew from its rows, as a restore needs.
func (f Figures) Recount(ctx context.Context) error {
	if err := f.db.Exec(ctx, statement("insert_recount")); err != nil {
		return fmt.Errorf("ask for a recount: %w", err)
	}
	return nil
}

// RefreshedAt returns the time before which all that was stored is in the active version's figures.
// It is nil until those hold a review.
func (f Figures) RefreshedAt(ctx context.Context) (at *time.Time, _ error) {
	if err := f.db.QueryRow(ctx, statement("select_refreshed_at")).Scan(&at); err != nil {
		return nil, fmt.Errorf("read the time of the figures: %w", err)
	}
	return at, nil
}
