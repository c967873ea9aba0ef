package events

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestEventsSurviveDoubleClicksAndEditsByTwoPeople(t *testing.T) {
	db, _ := servers.Migrated(t)
	ctx := t.Context()
	shows := func(products []string, want ...string) {
		t.Helper()
		events, err := List(ctx, db, products)
		var got []string
		for _, e := range events {
			got = append(got, strings.Join([]string{e.Day, e.Name, e.Product, e.Author}, "|"))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q, want %q: %v", got, want, err)
		}
	}
	must := func(id uuid.UUID, err error) uuid.UUID {
		t.Helper()
		testenv.Check(t, err)
		return id
	}

	var ids [3]uuid.UUID
	var errs [3]error
	var clicks sync.WaitGroup
	for i := range ids {
		clicks.Go(func() { ids[i], errs[i] = Add(ctx, db, Marking{" Version\n2 ", "2025-03-01", "app"}, "kim") })
	}
	clicks.Wait()
	release := must(ids[0], errors.Join(errs[:]...))
	if ids[1] != release || ids[2] != release {
		t.Errorf("one event has the ids %v", ids)
	}
	prices := must(Add(ctx, db, Marking{"New prices", "2025-04-01", ""}, ""))
	shows(nil, "2025-04-01|New prices||", "2025-03-01|Version 2|app|kim")
	shows([]string{"shop"}, "2025-04-01|New prices||")

	renaming := must(Edit(ctx, db, release, Amendment{Name: new("Version 2.0")}, "kim"))
	must(Edit(ctx, db, release, Amendment{Day: new("2025-03-02")}, "lee"))
	removal := must(Remove(ctx, db, prices, "lee"))
	shows(nil, "2025-03-02|Version 2.0|app|kim")
	if _, err := Edit(ctx, db, prices, Amendment{Name: new("Late")}, ""); !errors.Is(err, edits.ErrConflict) {
		t.Errorf("changing a removed event: %v", err)
	}
	for _, id := range []uuid.UUID{renaming, removal} {
		_, err := edits.Undo(ctx, db, id, "")
		testenv.Check(t, err)
	}
	shows([]string{"app"}, "2025-04-01|New prices||", "2025-03-02|Version 2|app|kim")

	for _, d := range []Marking{
		{" ", "2025-03-01", ""}, {strings.Repeat("é", 101), "2025-03-01", ""}, {"a\x00", "2025-03-01", ""},
		{"a", "2025-02-30", ""}, {"a", "0025-03-01", ""},
	} {
		_, adding := Add(ctx, db, d, "")
		_, changing := Edit(ctx, db, release, Amendment{Name: &d.Name, Day: &d.Day}, "")
		if !errors.Is(adding, edits.ErrInvalid) || !errors.Is(changing, edits.ErrInvalid) {
			t.Errorf("%q: %v, %v", d, adding, changing)
		}
	}
}
