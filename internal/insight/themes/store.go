package themes

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/store"
)

var (
	//go:embed sql/select.sql
	selectSet string
	//go:embed sql/insert.sql
	insertSet string
	//go:embed sql/select_behind.sql
	selectBehind string
)

// row is a set as the table theme_sets has it.
type row struct {
	revision uint64
	// editsRevision is the last entry of the log of edits that the set takes in. It is 0 for a set that release
	// 0.1.0 stored, which has only names, aspects and phrases.
	editsRevision      uint64
	names, ids, hidden []string
	aspects, phrases   columns
	// These have a list for each of the names.
	categories, problems, products, formerNames [][]string
}

// columns are members beside the theme of each.
type columns struct{ members, themes []string }

func (c *columns) add(theme string, members []string) {
	c.members = append(c.members, members...)
	c.themes = append(c.themes, slices.Repeat([]string{theme}, len(members))...)
}

func (c columns) byTheme() map[string][]string {
	members := map[string][]string{}
	for i, member := range c.members {
		members[c.themes[i]] = append(members[c.themes[i]], member)
	}
	return members
}

func (r row) set() Set {
	s := Set{Revision: r.revision, Hidden: r.hidden}
	aspects, phrases := r.aspects.byTheme(), r.phrases.byTheme()
	for i, name := range r.names {
		t := Theme{ID: idFrom(name), Name: name, Aspects: aspects[name], Phrases: phrases[name]}
		if i < len(r.ids) {
			t.ID, t.Categories, t.Problems = r.ids[i], r.categories[i], r.problems[i]
			t.Products, t.FormerNames = r.products[i], r.formerNames[i]
		}
		s.Themes = append(s.Themes, t)
	}
	return s.clone()
}

// Load returns the themes of a migrated database, as the views have them. It writes nothing.
func Load(ctx context.Context, db *store.DB) (Set, error) {
	r, err := readRow(ctx, db, false)
	return r.set(), err
}

// readRow returns the latest set, or the last one from before the log of edits. It is empty if there is none.
func readRow(ctx context.Context, db *store.DB, beforeEdits bool) (r row, _ error) {
	err := db.QueryRow(ctx, selectSet, clickhouse.Named("before_edits", beforeEdits)).Scan(
		&r.revision, &r.editsRevision, &r.names, &r.ids, &r.hidden,
		&r.aspects.members, &r.aspects.themes, &r.phrases.members, &r.phrases.themes,
		&r.categories, &r.problems, &r.products, &r.formerNames)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return r, fmt.Errorf("read the themes: %w", err)
	}
	return r, nil
}

// CatchUp is the step of upkeep for a process that died between an edit and [Settle]. It mostly reads one row.
func CatchUp(ctx context.Context, db *store.DB) error {
	var behind bool
	if err := db.QueryRow(ctx, selectBehind, clickhouse.Named("area", Area)).Scan(&behind); err != nil || !behind {
		return err
	}
	_, err := Settle(ctx, db)
	return err
}

// Settle stores what the edits add up to, unless that is stored already, and returns it. It follows each edit and
// each undo.
//
// Several processes may run it at once. Each reads the log after the set that it means to follow, and of the sets
// with one revision the first to be committed wins. So no set is older than the one before it.
func Settle(ctx context.Context, db *store.DB) (Set, error) {
	for {
		stored, err := readRow(ctx, db, false)
		if err != nil {
			return Set{}, err
		}
		last, err := edits.Revision(ctx, db, Area)
		if err != nil || last == stored.editsRevision {
			return stored.set(), err
		}
		s, err := addUp(ctx, db)
		if err != nil {
			return s, err
		}
		s.Revision = stored.revision + 1
		if err := writeRow(ctx, db, s, last); err != nil {
			return s, err
		}
	}
}

// addUp applies the edits that stand to the themes that were there before the first of them.
func addUp(ctx context.Context, db *store.DB) (Set, error) {
	start, err := readRow(ctx, db, true)
	if err != nil {
		return Set{}, err
	}
	standing, err := edits.Standing(ctx, db, edits.Filter{Area: Area})
	if err != nil {
		return Set{}, err
	}
	d := newDraft(start.set())
	for _, e := range standing {
		if err := d.apply(e); err != nil {
			return Set{}, err
		}
	}
	return d.Set, nil
}

func writeRow(ctx context.Context, db *store.DB, s Set, editsRevision uint64) error {
	var r row
	var reduced []string
	for _, t := range s.clone().Themes {
		r.names, r.ids = append(r.names, t.Name), append(r.ids, t.ID)
		r.aspects.add(t.Name, t.Aspects)
		r.phrases.add(t.Name, t.Phrases)
		r.categories, r.problems = append(r.categories, t.Categories), append(r.problems, t.Problems)
		r.products, r.formerNames = append(r.products, t.Products), append(r.formerNames, t.FormerNames)
	}
	for _, phrase := range r.phrases.members {
		reduced = append(reduced, " "+words(phrase)+" ")
	}
	err := db.Insert(ctx, insertSet, [][]any{{
		s.Revision, editsRevision, uuid.New(), r.names, r.ids, s.Hidden,
		r.aspects.members, r.aspects.themes, r.phrases.members, r.phrases.themes, reduced,
		r.categories, r.problems, r.products, r.formerNames,
	}})
	if err != nil {
		return fmt.Errorf("store the themes: %w", err)
	}
	return nil
}
