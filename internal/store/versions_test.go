package store_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"opine/internal/store"
	"opine/internal/testenv"
)

func register(t *testing.T, db *store.DB, bundle string) (v store.Version) {
	t.Helper()
	_, err := db.Append(t.Context(), func(h store.History) (*store.Entry, error) {
		if v.ID != "" {
			return nil, nil
		}
		v = store.Version{ID: h.NextID(bundle), Bundle: bundle}
		return &store.Entry{Action: store.Register, Version: v}, nil
	})
	testenv.Check(t, err)
	return v
}

// activeEverywhere returns the active version, and checks that the view has the same.
func activeEverywhere(t *testing.T, db *store.DB) (store.Version, error) {
	t.Helper()
	active, err := db.ActiveVersion(t.Context())
	viewed := testenv.Lines(t, db, "SELECT version, bundle FROM active_version")
	if !slices.Equal(viewed, []string{active.ID + "|" + active.Bundle}) {
		t.Errorf("the view has %v, and Go has %v", viewed, active)
	}
	return active, err
}

func TestOfAPromotionAndADropExactlyOneIsToldThatItWon(t *testing.T) {
	db, _ := servers.Migrated(t)
	errLost := errors.New("lost")
	for range 20 {
		v := register(t, db, "bundle")
		var outcomes [2]error
		var racers errgroup.Group
		for i, action := range []store.Action{store.Promote, store.Drop} {
			racers.Go(func() error {
				_, outcomes[i] = db.Append(t.Context(), func(h store.History) (*store.Entry, error) {
					done := [2]bool{h.Active().ID == v.ID, h.Find(v.ID).Dropped}
					if done[1-i] {
						return nil, errLost
					}
					if done[i] {
						return nil, nil
					}
					return &store.Entry{Action: action, Version: v}, nil
				})
				return nil
			})
		}
		testenv.Check(t, errors.Join(racers.Wait(), db.Exec(t.Context(), "OPTIMIZE TABLE version_log FINAL")))
		active, err := activeEverywhere(t, db)
		testenv.Check(t, err)
		want := [2]error{errLost, nil}
		if active.ID == v.ID {
			want = [2]error{nil, errLost}
		}
		if outcomes != want {
			t.Fatalf("%s is active after %v on %s", active.ID, outcomes, v.ID)
		}
	}
}

func TestAnEntryThatLandsLateLosesWhateverItsTime(t *testing.T) {
	db, first := servers.Migrated(t)
	second := register(t, db, "bundle")
	const insert = "INSERT INTO version_log (sequence, at, action, version) VALUES (3, ?, ?, ?)"
	testenv.Check(t, db.Exec(t.Context(), insert, "2030-01-01 00:00:00", "drop", second.ID))
	testenv.Check(t, db.Exec(t.Context(), insert, "2020-01-01 00:00:00", "promote", second.ID))
	for range 2 {
		if active, err := activeEverywhere(t, db); err != nil || active != first {
			t.Errorf("got %v, %v", active, err)
		}
		testenv.Check(t, db.Exec(t.Context(), "OPTIMIZE TABLE version_log FINAL"))
	}
}

func TestARollbackUndoesOnlyTheLastPromotionAndPassesOverDroppedVersions(t *testing.T) {
	db, v1 := servers.Migrated(t)
	v2, v3, v4, v5 := register(t, db, "b"), register(t, db, "c"), register(t, db, "d"), register(t, db, "b")
	var got []string
	for _, e := range []store.Entry{
		{Action: store.Promote, Version: v2}, {Action: store.Promote, Version: v3},
		{Action: store.Promote, Version: v4}, {Action: store.Drop, Version: v3},
		{Action: store.Rollback, Version: v5}, {Action: store.Rollback, Version: v1},
		{Action: store.Promote, Version: v4},
	} {
		next := &e
		h, err := db.Append(t.Context(), func(store.History) (entry *store.Entry, _ error) {
			entry, next = next, nil
			return entry, nil
		})
		active, activeErr := activeEverywhere(t, db)
		testenv.Check(t, errors.Join(err, activeErr))
		if active != h.Active().Version {
			t.Errorf("%v is active, and Append returned %v", active, h.Active().Version)
		}
		got = append(got, fmt.Sprintf("%.2s>%.2s", active.ID, cmp.Or(h.Previous(), &store.State{}).ID))
	}
	if want := []string{"v2>v1", "v3>v2", "v4>v3", "v4>v2", "v5>", "v1>", "v4>v1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
