package edits

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/google/uuid"

	"opine/internal/record"
	"opine/internal/store"
)

//go:embed sql/select_departures.sql
var selectDepartures string

// Mover is the step of the upkeep that keeps each edit with its reviews when their ids change, as when a file comes
// again with --source, or an import is undone. It goes only by what is stored now, so a move that was lost, or made
// too late, is put right by the next.
type Mover struct {
	db *store.DB
	// standing are the edits about reviews, as of a revision of the log.
	standing []Edit
	revision uint64
	// inPlace has the reviews that were found under their ids. They are not looked up again until inPlaceAt changes,
	// so a topic's new reviews cause no search for them.
	inPlace   map[record.ReviewKey]bool
	inPlaceAt moment
}

// moment changes with all that can part an edit from its review.
type moment struct {
	version              string
	revision, departures uint64
}

// NewMover starts nothing.
func NewMover(db *store.DB) *Mover { return &Mover{db: db} }

// Step follows the active version, since the log is the same for all.
func (m *Mover) Step(ctx context.Context, _ store.Version) (more bool, _ error) {
	if err := m.readLog(ctx); err != nil || len(m.standing) == 0 {
		return false, err
	}
	version, err := m.db.ActiveVersion(ctx)
	if err != nil {
		return false, err
	}
	sought, err := m.toLookUp(ctx, version)
	if err != nil {
		return false, err
	}
	w, err := lookUp(ctx, m.db, version, sought)
	if err != nil {
		return false, err
	}
	if entries := m.moves(w); len(entries) > 0 {
		return true, offer(ctx, m.db, m.revision+1, entries...)
	}
	for _, review := range sought {
		_, found := w.reach(review, review.ID)
		m.inPlace[review.Key()] = found || w.rows[review.Key()].Erased
	}
	return false, nil
}

// Finish returns once every edit is with its reviews.
func (m *Mover) Finish(ctx context.Context) error {
	for {
		if more, err := m.Step(ctx, store.Version{}); !more || err != nil {
			return err
		}
	}
}

func (m *Mover) readLog(ctx context.Context) error {
	revision, err := Revision(ctx, m.db, "")
	if err != nil || revision == m.revision {
		return err
	}
	standing, err := Standing(ctx, m.db, Filter{aboutReviews: true})
	if err == nil {
		m.standing, m.revision = standing, revision
	}
	return err
}

// toLookUp returns the edits' reviews that are not known to be in place.
func (m *Mover) toLookUp(ctx context.Context, version store.Version) (sought []Review, _ error) {
	now := moment{version: version.ID, revision: m.revision}
	err := m.db.QueryRow(ctx, selectDepartures, clickhouse.Named("version", version.ID)).Scan(&now.departures)
	if err != nil {
		return nil, fmt.Errorf("ask whether reviews have left their ids: %w", err)
	}
	if now != m.inPlaceAt {
		m.inPlace, m.inPlaceAt = map[record.ReviewKey]bool{}, now
	}
	for _, e := range m.standing {
		for _, review := range e.Reviews {
			if !m.inPlace[review.Key()] {
				sought = append(sought, review)
			}
		}
	}
	return sought, nil
}

// moves returns an entry for each edit that has a wrong id. It is an undo if other reviews have taken all its ids.
func (m *Mover) moves(w whereabouts) (entries []Edit) {
	for _, e := range m.standing {
		var reviews []Review
		for _, review := range e.Reviews {
			if m.inPlace[review.Key()] {
				reviews = append(reviews, review)
			} else if id, remains := w.idOf(review, e.At); remains {
				reviews = append(reviews, Review{review.Topic, id, review.Likeness})
			}
		}
		if slices.EqualFunc(e.Reviews, reviews, func(a, b Review) bool { return a.ID == b.ID }) {
			continue
		}
		entry := Edit{ID: uuid.New(), Area: e.Area, Action: actionMove, Target: e.Target, RefersTo: e.ID}
		if entry.Reviews = reviews; len(reviews) == 0 {
			entry.Action = actionUndo
		}
		entries = append(entries, entry)
	}
	return entries
}
