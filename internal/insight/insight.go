// Package insight answers a reader's questions about the stored reviews, for the report, the
// dashboard and alerts. Its figures count reviews, each once, unless they say mentions.
package insight

import (
	"context"
	"errors"
	"fmt"
	"time"

	"opine/internal/insight/themes"
	"opine/internal/store"
)

var (
	// ErrBadQuestion marks a question that cannot be answered as it is put.
	ErrBadQuestion = errors.New("cannot answer that")
	// ErrVersionGone means that a question names a version which the database does not hold.
	ErrVersionGone = errors.New("that version of the results is not stored any more")
)

func badQuestion(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadQuestion, fmt.Sprintf(format, args...))
}

// Reader reads a migrated database. A context's deadline is also ClickHouse's limit for a query.
type Reader struct{ db *store.DB }

// New returns the reader of a database.
func New(db *store.DB) Reader { return Reader{db: db} }

// State says which version and themes the answers are about, and how fresh they are.
type State struct {
	Version        string     `json:"version" doc:"The active version, or the one that was asked for"`
	Model          string     `json:"model"`
	State          uint64     `json:"state" doc:"Rises whenever the figures change"`
	RefreshedAt    *time.Time `json:"refreshed_at" doc:"The figures hold all that was stored before this. Null until they hold a review"`
	StoredAt       *time.Time `json:"stored_at" doc:"When a worker last stored a record, or null"`
	Today          Day        `json:"today" format:"date" doc:"In the database's reporting time zone"`
	Categories     bool       `json:"categories" doc:"The version's model gives categories, and so problems"`
	Themes         int        `json:"themes" doc:"How many there are"`
	ThemesRevision uint64     `json:"themes_revision"`
	ThemesPending  bool       `json:"themes_pending" doc:"A change to the themes is still being applied. Until then, answers by theme are exact but slow"`
	ProblemEdits   uint64     `json:"problem_edits" doc:"Rises whenever a user renames, merges or hides a problem"`
	TurnsRevision  uint32     `json:"turns_revision" doc:"Rises when the turning points have followed the figures"`

	set themes.Set
	// stamp and floor pick the state's rows of review_figures.
	stamp, floor uint32
	// lacksRows is set while a sweep has yet to count every review.
	lacksRows bool
}

// State reads that of a version, or of the active one if none is named.
func (r Reader) State(ctx context.Context, version string) (State, error) {
	s, err := r.stateAt(ctx, version, 0)
	if err != nil {
		return s, err
	}
	err = query{db: r.db, state: s}.each(ctx, "has_categories.sql", []any{&s.Categories}, func() {})
	return s, err
}

// stateAt keeps to an earlier state of the figures, if one is asked for and can still be read.
func (r Reader) stateAt(ctx context.Context, version string, asked uint64) (s State, _ error) {
	history, err := r.db.History(ctx)
	if err != nil {
		return s, err
	}
	v := history.Active()
	if v == nil {
		return s, store.ErrNoVersion
	}
	if version != "" {
		v = history.Find(version)
		if v == nil || v.Dropped {
			return s, ErrVersionGone
		}
	}
	if s.set, err = themes.Load(ctx, r.db); err != nil {
		return s, err
	}
	s.Version, s.Model, s.Themes, s.ThemesRevision = v.ID, v.Model, len(s.set.Themes), s.set.Revision
	err = query{db: r.db, state: s}.with("asked", asked).each(ctx, "state.sql", []any{
		(*string)(&s.Today), &s.StoredAt, &s.RefreshedAt, &s.State, &s.stamp, &s.floor, &s.lacksRows, &s.ThemesPending,
		&s.ProblemEdits,
		&s.TurnsRevision,
	}, func() {})
	s.ThemesPending = s.ThemesPending && s.ThemesRevision > 0
	return s, err
}
