package edits

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/google/uuid"

	"opine/internal/store"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

// targets returns those of the edits that stand.
func targets(t *testing.T, db *store.DB, area string) (got []string) {
	t.Helper()
	standing, err := Standing(t.Context(), db, Filter{Area: area})
	testenv.Check(t, err)
	for _, e := range standing {
		got = append(got, e.Target)
	}
	return got
}

func TestEditsMadeAtOnceAreAllKeptAndEachWasChecked(t *testing.T) {
	db, _ := servers.Migrated(t)
	const people = 5
	sentByAll, refusals := uuid.New(), make([]error, people)
	free := func(area string) func() error {
		return func() error {
			standing, err := Standing(t.Context(), db, Filter{Area: area})
			if len(standing) > 0 {
				return Conflict("it is taken")
			}
			return err
		}
	}
	var wg sync.WaitGroup
	for i := range people {
		wg.Go(func() {
			_, own := Append(t.Context(), db, Edit{Area: "own", Target: strconv.Itoa(i)}, nil)
			_, same := Append(t.Context(), db, Edit{ID: sentByAll, Area: "same", Target: "once"}, free("same"))
			if err := errors.Join(own, same); err != nil {
				t.Error(err)
			}
			_, refusals[i] = Append(t.Context(), db, Edit{Area: "names", Target: "wanted"}, free("names"))
		})
	}
	wg.Wait()
	for area, want := range map[string]int{"own": people, "same": 1, "names": 1} {
		if got := targets(t, db, area); len(got) != want {
			t.Errorf("%s has %q, want %d edits", area, got, want)
		}
	}
	left := slices.DeleteFunc(refusals, func(err error) bool { return errors.Is(err, ErrConflict) })
	if len(left) != 1 || left[0] != nil {
		t.Errorf("beside the conflicts, appending gave %v", left)
	}
}

func TestAnUndoTakesBackOneEditAndCanBeRepeated(t *testing.T) {
	db, _ := servers.Migrated(t)
	ctx, made := t.Context(), map[string]Edit{}
	const odd = `it's \ @area ? $1 é`
	for _, target := range []string{"a", odd, "c"} {
		e, err := Append(ctx, db, Edit{Area: "things", Target: target, Lasting: target == "c"}.With([]string{odd}), nil)
		testenv.Check(t, err)
		made[target] = e
	}
	for range 2 {
		_, err := Undo(ctx, db, made["a"].ID, "kim")
		testenv.Check(t, err)
	}
	if got := targets(t, db, "things"); !slices.Equal(got, []string{odd, "c"}) {
		t.Errorf("after the undo: %q", got)
	}
	log, err := Entries(ctx, db, "things")
	var detail []string
	if err != nil || len(log) != 4 || log[3].RefersTo != made["a"].ID || log[1].Decode(&detail) != nil ||
		detail[0] != odd {
		t.Fatalf("the log has %+v, %v", log, err)
	}
	for id, want := range map[uuid.UUID]error{
		made["c"].ID: ErrInvalid, uuid.New(): ErrUnknown, uuid.Nil: ErrUnknown, log[3].ID: ErrUnknown,
	} {
		if _, err := Undo(ctx, db, id, ""); !errors.Is(err, want) {
			t.Errorf("undoing %s: %v, want %v", id, err, want)
		}
	}
}
