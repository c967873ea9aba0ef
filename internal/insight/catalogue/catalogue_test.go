package catalogue

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestNamesMergesAndHidingAddUpAndCanBeUndone(t *testing.T) {
	db, _ := servers.Migrated(t)
	ctx := t.Context()
	for _, statement := range []string{
		`INSERT INTO problem_groups (version, id, problem, request, category, size, names_problem, vector_sum) VALUES
			('v', 1, 'a', false, 'delivery', 9, false, [9, 0]), ('v', 2, 'a', false, 'refunds', 3, true, [3, 0]),
			('v', 3, 'b', false, 'support', 5, true, [0, 5]), ('v', 4, 'c', false, 'staff', 4, true, [3, 3]),
			('v', 5, 'd', true, 'features', 2, true, [-1, 0])`,
		`INSERT INTO problem_labels (version, group_id, words) VALUES
			('v', 1, 'no parcel'), ('v', 2, 'never came'), ('v', 3, 'rude'), ('v', 4, 'rude')`,
		`INSERT INTO problem_aliases (version, id, group_id, whole) VALUES ('v', 'old', 2, false)`,
	} {
		testenv.Check(t, db.Exec(ctx, statement))
	}
	var c Catalogue
	var revisions []string
	expect := func(want ...string) {
		t.Helper()
		revision, err := Revision(ctx, db, "v")
		testenv.Check(t, err)
		if slices.Contains(revisions, revision) {
			t.Error("the revision has not changed")
		}
		revisions = append(revisions, revision)
		c, err = Load(ctx, db, "v")
		testenv.Check(t, err)
		var got []string
		for _, p := range c.Problems {
			groups := slices.Sorted(slices.Values(p.Groups))
			got = append(got, strings.TrimSuffix(fmt.Sprint(p.ID, ": ", p.Name, " ", groups, " ", p.Hidden), " false"))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	}
	apply := func(o Operation) uuid.UUID {
		t.Helper()
		o.Edit = uuid.New()
		for range 2 { // A double click.
			_, err := Apply(ctx, db, "v", "kim", o)
			testenv.Check(t, err)
		}
		return o.Edit
	}
	expect("a: never came [1 2]", "b: rude [3]", "c: rude (staff) [4]", "d: features [5]")
	if near, err := c.Nearest(ctx, []float32{0.1, 1}, 2); err != nil || near[0].ID != "b" || near[1].ID != "c" {
		t.Errorf("nearest: %v, %v", near, err)
	}

	apply(Operation{Action: "rename", Problem: "old", Name: " Lost  parcels "})
	apply(Operation{Action: "merge", Problem: "b", Into: "c"})
	apply(Operation{Action: "hide", Problem: "d"})
	expect("a: Lost parcels [1 2]", "c: rude [3 4]", "d: features [5] true")
	if centres, err := c.Centres(ctx, c.Problems); err != nil || centres["a"].Likeness != 1 ||
		math.Abs(centres["a"].Cosine(centres["c"])-3/math.Sqrt(73)) > 1e-9 {
		t.Errorf("centres: %v, %v", centres, err)
	}
	all := apply(Operation{Action: "merge", Problem: "b", Into: "a"})
	expect("a: Lost parcels [1 2 3 4]", "d: features [5] true")
	if c.Find("b") != c.Problems[0] || c.Find("lost PARCELS") != c.OfGroup(4) || c.Problems[0].Category != "delivery" {
		t.Error("ids, names and groups do not lead to the merged problem")
	}

	for o, want := range map[Operation]error{
		{Action: "rename", Problem: "d", Name: "lost parcels"}:           edits.ErrConflict,
		{Action: "rename", Problem: "a", Name: strings.Repeat("x", 101)}: edits.ErrInvalid,
		{Action: "merge", Problem: "a", Into: "c"}:                       edits.ErrConflict,
		{Action: "merge", Problem: "d", Into: "a"}:                       edits.ErrInvalid,
		{Action: "hide", Problem: "unknown"}:                             edits.ErrInvalid,
	} {
		if _, err := Apply(ctx, db, "v", "", o); !errors.Is(err, want) {
			t.Errorf("%+v: %v, want %v", o, err, want)
		}
	}

	_, err := edits.Undo(ctx, db, all, "")
	testenv.Check(t, err)
	expect("a: Lost parcels [1 2]", "c: rude [3 4]", "d: features [5] true")
	apply(Operation{Action: "separate", Problem: "b"})
	apply(Operation{Action: "show", Problem: "d"})
	apply(Operation{Action: "rename", Problem: "a"})
	expect("a: never came [1 2]", "b: rude [3]", "c: rude (staff) [4]", "d: features [5]")
}
