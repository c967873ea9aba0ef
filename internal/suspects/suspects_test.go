package suspects_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"opine/internal/edits"
	"opine/internal/insight/insighttest"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/suspects"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func expect(t *testing.T, db *store.DB, query string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, testenv.Lines(t, db, query), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

// remove deletes reviews as a tombstone does.
func remove(t *testing.T, db *store.DB, version store.Version, reviews ...insighttest.Review) {
	t.Helper()
	var rows []record.Row
	for _, r := range reviews {
		row := record.Row{Position: record.Position{
			Partition: record.Partition{Topic: "reviews"}, Watermark: time.Now().UnixMilli(), Offset: 1,
		}}
		rows = append(rows, row.DeleteOf(r.ID))
	}
	testenv.Check(t, db.InsertRows(t.Context(), version.ID, rows))
}

func TestSuspectReviewsCountUntilAnEditorExcludesThem(t *testing.T) {
	t.Parallel()
	db, version := servers.Migrated(t)
	undated := insighttest.Campaign("lamp", "", 30)
	for i := range undated {
		undated[i].Says = "I have tried many others but none of them comes close to this one."
	}
	insighttest.Store(t, db, version.ID, slices.Concat(
		undated,
		insighttest.Ordinary(
			"fan",
			60,
		),
		insighttest.Ordinary("kettle", 60),
		insighttest.Campaign("fan", "2026-02-03", 40),
	)...)
	const counted = "SELECT count(), countIf(suspect_group != '') FROM counted_figures WHERE product = 'fan'"
	after := func(x suspects.Exclusion, want string) edits.Edit {
		t.Helper()
		edit, err := suspects.Exclude(t.Context(), db, x, "ann")
		testenv.Check(t, err)
		insighttest.Judge(t, db)
		expect(t, db, counted, want)
		return edit
	}
	insighttest.Judge(t, db)
	expect(
		t,
		db,
		"SELECT topic, product, day, substringUTF8(reason, 1, 30), excluded, uniq(review_id), uniq(group_id) "+
			"FROM suspect_reviews GROUP BY ALL",
		"reviews|fan|2026-02-03|40 reviews end in “~”, which n|false|40|1",
		"reviews|lamp|NULL|30 reviews are copies of one t|false|30|1",
	)
	expect(t, db, counted, "160|40")

	group := testenv.Lines(t, db, "SELECT DISTINCT group_id FROM suspect_reviews WHERE product = 'fan'")[0]
	whole := after(suspects.Exclusion{Group: group, Excluded: true}, "120|0")
	after(suspects.Exclusion{Topic: "reviews", ID: "fan 2026-02-03 7"}, "121|1")
	after(suspects.Exclusion{Topic: "reviews", ID: "fan 1", Excluded: true}, "120|1")
	expect(t, db, "SELECT count() FROM reviews WHERE product = 'fan'", "120")

	// The group grows and keeps its id. Nobody has excluded the new ones.
	insighttest.Store(t, db, version.ID, insighttest.Campaign("fan", "2026-02-04", 10)...)
	insighttest.Judge(t, db)
	expect(t, db, "SELECT count(), countIf(excluded) FROM suspect_reviews WHERE group_id = '"+group+"'", "50|39")
	_, err := edits.Undo(t.Context(), db, whole.ID, "bob")
	testenv.Check(t, err)
	insighttest.Judge(t, db)
	expect(t, db, counted, "169|50")

	for x, want := range map[suspects.Exclusion]error{
		{}: edits.ErrInvalid, {Group: group, ID: "fan 1"}: edits.ErrInvalid,
		{Group: "gone"}: edits.ErrConflict, {Topic: "reviews", ID: "gone"}: edits.ErrConflict,
	} {
		if _, err := suspects.Exclude(t.Context(), db, x, ""); !errors.Is(err, want) {
			t.Errorf("%+v gave %v", x, err)
		}
	}
}

func TestWhatIsSuspectDoesNotDependOnHowReviewsArrivedOrOnKills(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(22, 1))
	db, version := servers.Migrated(t)
	waiting := slices.Concat(insighttest.Ordinary("fan", 880), insighttest.Ordinary("kettle", 40),
		insighttest.Campaign("fan", "2026-01-20", 40), insighttest.Campaign("fan", "2028-05-01", 40),
		insighttest.Campaign("kettle", "2026-01-05", 30), insighttest.Campaign("kettle", "2026-01-06", 30))
	rng.Shuffle(len(waiting), func(i, j int) { waiting[i], waiting[j] = waiting[j], waiting[i] })
	final := map[string]insighttest.Review{}
	store := func(reviews []insighttest.Review) {
		insighttest.Store(t, db, version.ID, reviews...)
		for _, r := range reviews {
			final[r.ID] = r
		}
		killed := suspects.NewFlagger(db)
		for range 1 + rng.IntN(3) {
			_, err := killed.Step(t.Context(), version)
			testenv.Check(t, err)
		}
		insighttest.Judge(t, db)
	}
	for some := range slices.Chunk(waiting, 700) {
		store(some)
	}
	// One campaign moves to another product and day, a part of one is edited, and one is deleted.
	moved, edited := insighttest.Campaign("kettle", "2026-01-05", 30), insighttest.Campaign("fan", "2026-01-20", 15)
	for i := range moved {
		moved[i].Product, moved[i].Day = "fan", "2027-03-01"
	}
	for i := range edited {
		edited[i].Says, edited[i].Stars = "Okay fan.", 3
	}
	store(slices.Concat(moved, edited))
	deleted := insighttest.Campaign("kettle", "2026-01-06", 30)
	remove(t, db, version, deleted...)
	for _, r := range deleted {
		delete(final, r.ID)
	}
	insighttest.Judge(t, db)

	fresh, freshVersion := servers.Migrated(t)
	var all []insighttest.Review
	for _, r := range final {
		all = append(all, r)
	}
	insighttest.Store(t, fresh, freshVersion.ID, all...)
	insighttest.Judge(t, fresh)
	const found = "SELECT review_id, product, day, group_id, reason FROM suspect_reviews"
	expect(t, db, found, testenv.Lines(t, fresh, found)...)
	expect(t, db, "SELECT product, day, count() FROM counted_figures WHERE suspect_group != '' GROUP BY ALL",
		"fan|2026-01-20|25", "fan|2027-03-01|30", "fan|2028-05-01|40")
	expect(t, db, "SELECT count() FROM suspect_marks FINAL WHERE NOT done", "0")
}
