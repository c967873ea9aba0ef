// Package events keeps the days that users mark, such as that of a release.
package events

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/store"
)

const (
	area                = "events"
	add, change, remove = "add", "change", "remove"

	maxEvents = 2000
	maxName   = 100
)

// Marking is what a user says of an event.
type Marking struct {
	Name    string `json:"name" doc:"Up to 100 characters"`
	Day     string `json:"day" format:"date" doc:"The first day on which it held"`
	Product string `json:"product" required:"false" maxLength:"1000" doc:"Empty for all products"`
}

// Event is a release or another change that the business made.
type Event struct {
	ID uuid.UUID `json:"id"`
	Marking
	Author string `json:"author" doc:"Who marked it. Empty where there is no login"`
}

// Amendment names the details to replace. The others stay, so two people can each change one.
type Amendment struct {
	Name    *string `json:"name,omitempty"`
	Day     *string `json:"day,omitempty" format:"date"`
	Product *string `json:"product,omitempty" maxLength:"1000"`
}

func (c Amendment) of(d Marking) Marking {
	return Marking{*cmp.Or(c.Name, &d.Name), *cmp.Or(c.Day, &d.Day), *cmp.Or(c.Product, &d.Product)}.tidy()
}

func (d Marking) tidy() Marking {
	d.Name = strings.Join(strings.Fields(d.Name), " ")
	return d
}

func (d Marking) check() error {
	if _, err := time.Parse(time.DateOnly, d.Day); err != nil || d.Day < "1900-01-01" || d.Day > "2299-12-31" {
		return edits.Invalid("an event needs a day between 1900 and 2299, spelt as 2026-03-04")
	}
	if d.Name == "" || utf8.RuneCountInString(d.Name) > maxName || strings.ContainsFunc(d.Name, unicode.IsControl) {
		return edits.Invalid("an event needs a name of up to %d printable characters", maxName)
	}
	return nil
}

// List returns the events of some products and those of all, the latest first. With no product it returns all.
func List(ctx context.Context, db *store.DB, products []string) ([]Event, error) {
	byID, err := load(ctx, db)
	events := slices.DeleteFunc(slices.AppendSeq([]Event{}, maps.Values(byID)), func(e Event) bool {
		return len(products) > 0 && e.Product != "" && !slices.Contains(products, e.Product)
	})
	slices.SortFunc(events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(b.Day, a.Day), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Product, b.Product))
	})
	return events, err
}

func load(ctx context.Context, db *store.DB) (map[string]Event, error) {
	standing, err := edits.Standing(ctx, db, edits.Filter{Area: area})
	if err != nil {
		return nil, err
	}
	byID := map[string]Event{}
	for _, edit := range standing {
		e, exists := byID[edit.Target]
		switch {
		case edit.Action == add:
			e = Event{ID: edit.ID, Author: edit.Author}
			err = edit.Decode(&e.Marking)
			byID[edit.Target] = e
		case edit.Action == change && exists:
			var c Amendment
			err = edit.Decode(&c)
			e.Marking = c.of(e.Marking)
			byID[edit.Target] = e
		case edit.Action == remove:
			delete(byID, edit.Target)
		}
		if err != nil {
			return nil, err
		}
	}
	return byID, nil
}

// Add marks an event, and returns its id, which is also that of the edit. Marking it again, as a double click or
// a repeated deployment does, adds nothing.
func Add(ctx context.Context, db *store.DB, d Marking, author string) (uuid.UUID, error) {
	d = d.tidy()
	if err := d.check(); err != nil {
		return uuid.Nil, err
	}
	id, twin := uuid.New(), uuid.Nil
	edit := edits.Edit{ID: id, Author: author, Area: area, Action: add, Target: id.String()}.With(d)
	_, err := edits.Append(ctx, db, edit, func() error {
		byID, err := load(ctx, db)
		if twin = find(byID, d); twin != uuid.Nil {
			return errExists
		}
		if len(byID) >= maxEvents {
			return edits.Invalid("there are %d events already. Remove some first", maxEvents)
		}
		return err
	})
	if twin != uuid.Nil {
		return twin, nil
	}
	return id, err
}

var (
	errExists = edits.Conflict("that event is marked already")
	errGone   = edits.Conflict("that event has been removed")
)

func find(byID map[string]Event, d Marking) uuid.UUID {
	for _, e := range byID {
		if e.Marking == d {
			return e.ID
		}
	}
	return uuid.Nil
}

// Edit changes an event, and returns the id of the edit.
func Edit(ctx context.Context, db *store.DB, id uuid.UUID, c Amendment, author string) (uuid.UUID, error) {
	edit := edits.Edit{Author: author, Area: area, Action: change, Target: id.String()}.With(c)
	edit, err := edits.Append(ctx, db, edit, func() error {
		byID, err := load(ctx, db)
		e, exists := byID[id.String()]
		if err != nil || !exists {
			return cmp.Or(err, errGone)
		}
		if twin := find(byID, c.of(e.Marking)); twin != uuid.Nil && twin != id {
			return errExists
		}
		return c.of(e.Marking).check()
	})
	return edit.ID, err
}

// Remove takes an event away, and returns the id of the edit.
func Remove(ctx context.Context, db *store.DB, id uuid.UUID, author string) (uuid.UUID, error) {
	edit := edits.Edit{Author: author, Area: area, Action: remove, Target: id.String()}
	edit, err := edits.Append(ctx, db, edit, func() error {
		byID, err := load(ctx, db)
		if _, exists := byID[id.String()]; err != nil || !exists {
			return cmp.Or(err, errGone)
		}
		return nil
	})
	return edit.ID, err
}
