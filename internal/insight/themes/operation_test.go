package themes

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/store"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

// editor changes the themes of a database, and fails the test if it cannot.
type editor struct {
	*testing.T
	db *store.DB
}

func newEditor(t *testing.T) editor {
	t.Parallel()
	db, _ := servers.Migrated(t)
	return editor{t, db}
}

func (e editor) done(changed Changed, err error) uuid.UUID {
	e.Helper()
	testenv.Check(e, err)
	return changed.Edit
}

func (e editor) do(o Operation) uuid.UUID {
	e.Helper()
	return e.done(Apply(e.Context(), e.db, o, "ann"))
}

func (e editor) add(yaml string, products ...string) uuid.UUID {
	e.Helper()
	return e.done(Add(e.Context(), e.db, read(e.T, yaml).For(products), "bob"))
}

func (e editor) undo(edit uuid.UUID) {
	e.Helper()
	_, err := edits.Undo(e.Context(), e.db, edit, "bob")
	testenv.Check(e, err)
	_, err = Settle(e.Context(), e.db)
	testenv.Check(e, err)
}

func (e editor) load() Set {
	e.Helper()
	set, err := Load(e.Context(), e.db)
	testenv.Check(e, err)
	return set
}

func (e editor) id(name string) string {
	e.Helper()
	theme, found := e.load().Find(name)
	if !found {
		e.Fatalf("%q leads to no theme", name)
	}
	return theme.ID
}

func (e editor) refused(o Operation, because string) {
	e.Helper()
	if _, err := Apply(e.Context(), e.db, o, "ann"); err == nil || !strings.Contains(err.Error(), because) {
		e.Errorf("%+v: %v, want %q", o, err, because)
	}
}

// has compares the themes, each as its name and all that it lists, and then the hidden aspects.
func (e editor) has(want ...string) {
	e.Helper()
	var got []string
	set := e.load()
	for _, t := range set.Themes {
		got = append(got, fmt.Sprint(t.Name, slices.Concat(t.Categories, t.Problems, t.Aspects, t.Phrases, t.Products)))
	}
	if diff := cmp.Diff(want, append(got, set.Hidden...)); diff != "" {
		e.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnUndoTakesBackOneChangeAndKeepsWhatOthersDid(t *testing.T) {
	e := newEditor(t)
	e.do(Operation{Action: Create, Name: "Mine", Aspects: []string{"Waiters"}})
	starter := e.add("themes: {mine: [staff], Room: [bed, waiter], Food: [soup]}\nhidden: [thing]")
	e.has("Mine[waiter staff]", "Room[bed]", "Food[soup]", "thing")
	e.do(Operation{Action: Include, Theme: e.id("Mine"), Phrases: []string{"no reply"}})
	e.do(Operation{Action: Include, Theme: e.id("Room"), Phrases: []string{"bed bugs"}})
	e.undo(starter)
	e.has("Room[bed bugs]", "Mine[waiter no reply]")

	// The name and a member of a deleted theme are taken before it comes back.
	deletion := e.do(Operation{Action: Delete, Theme: e.id("Mine")})
	e.do(Operation{Action: Create, Name: "mine", Aspects: []string{"waiter"}})
	e.undo(deletion)
	e.has("mine (2)[waiter]", "Room[bed bugs]", "Mine[no reply]")

	e.undo(e.done(Replace(t.Context(), e.db, read(t, "themes: {}"))))
	e.has("mine (2)[waiter]", "Room[bed bugs]", "Mine[no reply]")
}

func TestPeopleWhoEditAtOnceLoseNothing(t *testing.T) {
	e := newEditor(t)
	e.do(Operation{Action: Create, Name: "Bed"})
	id, repeated := e.id("Bed"), Operation{ID: uuid.New(), Action: Create, Name: "Once"}
	var people sync.WaitGroup
	for _, aspect := range []string{"sheet", "blanket", "pillow"} {
		people.Go(func() {
			for _, o := range []Operation{{Action: Include, Theme: id, Aspects: []string{aspect}}, repeated} {
				if _, err := Apply(t.Context(), e.db, o, aspect); err != nil {
					t.Error(err)
				}
			}
		})
	}
	people.Wait()
	got := testenv.Lines(t, e.db, "SELECT theme, kind, member FROM themes ORDER BY member")
	if want := "Bed|aspect|blanket Bed|aspect|pillow Bed|aspect|sheet"; strings.Join(got, " ") != want ||
		len(e.load().Themes) != 2 {
		t.Errorf("%q in %+v", got, e.load())
	}
}

func TestAThemeKeepsItsIDAndItsFormerNamesLeadToIt(t *testing.T) {
	e := newEditor(t)
	e.add("themes: {A: [fan], B: [lid], C: [zip]}")
	a, b := e.id("A"), e.id("B")
	e.do(Operation{Action: Rename, Theme: a, Name: " Cooling "})
	e.refused(Operation{Action: Rename, Theme: b, Name: "COOLING"}, `already a theme called "Cooling"`)
	e.refused(Operation{Action: Rename, Theme: b, Name: " "}, "1 to 100 characters")
	e.refused(Operation{Action: Include, Theme: b, Aspects: []string{"Fans"}}, `both in "Cooling" and in "B"`)
	e.refused(Operation{Action: Hide, Aspects: []string{"fan"}}, `both in "Cooling" and hidden`)
	e.refused(Operation{Action: Delete, Theme: b, Aspects: []string{"lid"}}, "delete takes a theme's id")
	e.has("Cooling[fan]", "B[lid]", "C[zip]")

	e.done(Replace(t.Context(), e.db, read(t, "themes: {Cooling: [fan, vent], Cover: [lid]}")))
	if e.id("A") != a || e.id("Cooling") != a || e.id("B") != b || e.id("Cover") != b {
		t.Errorf("A was %s and B %s: %+v", a, b, e.load())
	}
	e.do(Operation{Action: Delete, Theme: a})
	e.refused(Operation{Action: Delete, Theme: a}, "has been deleted")
	e.refused(Operation{Action: Include, Theme: a, Aspects: []string{"fan"}}, "has been deleted")
	e.has("Cover[lid]")
}

func TestOnlyThemesForDifferentProductsShareAMember(t *testing.T) {
	e := newEditor(t)
	for range 2 {
		e.add("themes: {Price: {categories: [price]}, Ordering: [app]}", "shop")
		e.add("themes: {Price: {categories: [price]}, Design: [app]}", "chat")
	}
	e.has("Price[price shop]", "Ordering[app shop]", "Price (chat)[price chat]", "Design[app chat]")
	e.refused(Operation{Action: Include, Theme: e.id("Design"), Products: []string{"shop"}}, "one place only")
	e.refused(Operation{Action: Exclude, Theme: e.id("Design"), Products: []string{"chat"}}, "one place only")
}

func TestAProgramThatKnowsOnlyAspectsAndPhrasesLosesNothingElse(t *testing.T) {
	e := newEditor(t)
	e.add("themes: {Post: {categories: [delivery], products: [shop]}}")
	sent := Set{Revision: e.load().Revision, Themes: []Theme{{Name: "Post", Aspects: []string{"parcel"}}}}
	e.done(Save(t.Context(), e.db, sent, ""))
	e.has("Post[delivery parcel shop]")
	if _, err := Save(t.Context(), e.db, sent, ""); !errors.Is(err, ErrConflict) {
		t.Errorf("a change to an old revision: %v", err)
	}
}

func TestTheThemesOfTheFirstReleaseCanBeEditedAndAnEditSurvivesAKill(t *testing.T) {
	t.Parallel()
	db, _ := servers.Database(t)
	_, err := db.MigrateTo(t.Context(), "006_rollup_states.sql")
	testenv.Check(t, err)
	testenv.Check(t, db.Exec(t.Context(), "INSERT INTO theme_sets (revision, names, hidden, `members.theme`, "+
		"`members.aspect`, `phrases.theme`, `phrases.phrase`, `phrases.words`) VALUES "+
		"(6, ['Old'], [], [], [], [], [], []), "+
		"(7, ['Power', 'Empty'], ['thing'], ['Power'], ['battery'], ['Power'], ['It died'], [' it died '])"))
	_, err = db.Migrate(t.Context())
	testenv.Check(t, err)
	e := editor{t, db}
	e.has("Power[battery It died]", "Empty[]", "thing")

	// A process appends its edit, and dies before it stores the result.
	rename, err := edits.Append(t.Context(), db, edits.Edit{Area: Area, Action: Rename, Target: e.id("Power")}.
		With(detail{Given: Theme{Name: "Battery"}}), nil)
	testenv.Check(t, err)
	if err := CatchUp(t.Context(), db); err != nil || e.load().Revision != 8 {
		t.Errorf("revision %d: %v", e.load().Revision, err)
	}
	e.has("Battery[battery It died]", "Empty[]", "thing")
	e.undo(rename.ID)
	e.has("Power[battery It died]", "Empty[]", "thing")
}
