package themes

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/google/uuid"

	"opine/internal/store"
)

var (
	//go:embed sql/select.sql
	selectSet string
	//go:embed sql/insert.sql
	insertSet string
	//go:embed sql/select_winner.sql
	selectWinner string
)

// ErrConflict means that the themes were changed after they were read.
var ErrConflict = errors.New("someone else has changed the themes meanwhile, so this change was not saved")

// columns are members beside the theme of each.
type columns struct{ members, themes []string }

func (c *columns) add(theme string, members []string) {
	c.members, c.themes = append(c.members, members...),
		append(c.themes, slices.Repeat([]string{theme}, len(members))...)
}

func (c columns) of(theme string) []string {
	members := []string{}
	for i, member := range c.members {
		if c.themes[i] == theme {
			members = append(members, member)
		}
	}
	return members
}

// Load returns the themes of a migrated database.
func Load(ctx context.Context, db *store.DB) (Set, error) {
	s := Set{Themes: []Theme{}}
	var names []string
	var aspects, phrases columns
	err := db.QueryRow(ctx, selectSet).
		Scan(&s.Revision, &names, &s.Hidden, &aspects.members, &aspects.themes, &phrases.members, &phrases.themes)
	if err != nil {
		return s, fmt.Errorf("read the themes: %w", err)
	}
	for _, name := range names {
		s.Themes = append(s.Themes, Theme{Name: name, Aspects: aspects.of(name), Phrases: phrases.of(name)})
	}
	return s, nil
}

// Replace stores a set in place of whatever is there.
func Replace(ctx context.Context, db *store.DB, s Set) (Set, error) {
	current, err := Load(ctx, db)
	if err != nil {
		return s, err
	}
	s.Revision = current.Revision
	return Save(ctx, db, s)
}

// Add stores the themes that are there, with those of a checked set.
func Add(ctx context.Context, db *store.DB, s Set) (Set, error) {
	current, err := Load(ctx, db)
	if err != nil {
		return s, err
	}
	return Save(ctx, db, current.with(s))
}

// Save stores a set in place of the revision that it names, and returns it as stored.
func Save(ctx context.Context, db *store.DB, s Set) (Set, error) {
	s, err := s.Checked()
	if err != nil {
		return s, err
	}
	if current, err := Load(ctx, db); err != nil {
		return s, err
	} else if current.Revision != s.Revision {
		return s, ErrConflict
	}
	var names, reduced []string
	var aspects, phrases columns
	for _, t := range s.Themes {
		names = append(names, t.Name)
		aspects.add(t.Name, t.Aspects)
		phrases.add(t.Name, t.Phrases)
	}
	for _, phrase := range phrases.members {
		reduced = append(reduced, " "+words(phrase)+" ")
	}
	s.Revision++
	entry, winner := uuid.New(), uuid.Nil
	err = db.Insert(ctx, insertSet, [][]any{{
		s.Revision, entry, names, s.Hidden,
		aspects.members, aspects.themes, phrases.members, phrases.themes, reduced,
	}})
	if err == nil {
		err = db.QueryRow(ctx, selectWinner, clickhouse.Named("revision", s.Revision)).Scan(&winner)
	}
	if err != nil {
		return s, fmt.Errorf("store the themes: %w", err)
	}
	if winner != entry {
		return s, ErrConflict
	}
	return s, nil
}
