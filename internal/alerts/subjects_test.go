package alerts

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	"opine/internal/insight"
	"opine/internal/insight/catalogue"
	"opine/internal/insight/insighttest"
	"opine/internal/insight/themes"
	"opine/internal/testenv"
)

// next returns the alert that was posted first, of those not yet read.
func (h *hook) next(t *testing.T, wantText string) (a alert) {
	t.Helper()
	testenv.Check(t, json.Unmarshal(<-h.posts, &a))
	if !strings.HasPrefix(a.Text, wantText) {
		t.Errorf("%q does not start with %q", a.Text, wantText)
	}
	return a
}

func TestARisingProblemRaisesOneAlertAndNoneForItsCategory(t *testing.T) {
	t.Parallel()
	db, version := servers.Migrated(t)
	h := newHook(t, db)
	h.By = ""
	insighttest.Store(t, db, version.ID, slices.Concat(
		written(180, 20, "Good fan."), written(10, 20, "Late parcel."), written(10, 20, "No towel."),
		written(40, 2, "Good fan."), written(3, 2, "Late parcel."),
		written(20, 2, "Late courier. Never again."), written(15, 2, "Late driver. Never again."))...)
	problems := []insighttest.Problem{
		{ID: "p1", Category: "delivery", Phrases: []string{"late courier", "late driver"}},
		{ID: "p2", Category: "delivery", Phrases: []string{"late parcel"}},
		{ID: "p3", Category: "loyalty", Phrases: []string{"never again"}},
	}
	insighttest.Group(t, db, version.ID, problems...)
	h.expect(t, "the problem, its category and their outcome all rose", 1)
	got := h.next(t, "Complaints like “late courier” (Delivery) rose")
	if link, _ := url.Parse(got.Link); got.By != "problem" || got.Subject != "late courier" ||
		link.Query().Get("subject") != "p1" {
		t.Errorf("%+v", got)
	}
	_, err := catalogue.Apply(t.Context(), db, version.ID, "",
		catalogue.Operation{Action: "merge", Problem: "p1", Into: "p2"})
	testenv.Check(t, err)
	h.expect(t, "after a merge", 0)

	// Another category rises in other reviews, by no problem that stands out.
	insighttest.Store(t, db, version.ID, written(40, 1, "No lift.")...)
	h.expect(t, "a category of its own", 1)
	h.next(t, "Complaints about “Rooms and facilities” rose")
	insighttest.Group(t, db, version.ID,
		append(problems, insighttest.Problem{ID: "p4", Category: "facilities", Phrases: []string{"no lift"}})...)
	h.expect(t, "the same reviews, once they are a problem", 0)
}

func TestAVersionWithoutCategoriesIsWatchedByAspectAndARenamedThemeIsNoNews(t *testing.T) {
	t.Parallel()
	db, version := servers.Migrated(t)
	byDefault, byTheme := newHook(t, db), newHook(t, db)
	byDefault.By, byTheme.By = "", insight.ByTheme
	insighttest.Store(t, db, version.ID, slices.Concat(baseline, jump)...)
	byDefault.expect(t, "by default", 1)
	byDefault.next(t, "Complaints about “fan” rose")

	made, err := themes.Apply(t.Context(), db,
		themes.Operation{Action: themes.Create, Name: "Cooling", Aspects: []string{"fan"}}, "")
	testenv.Check(t, err)
	byTheme.expect(t, "by theme", 1)
	byTheme.next(t, "Complaints about “Cooling” rose")
	_, err = themes.Apply(t.Context(), db,
		themes.Operation{Action: themes.Rename, Theme: made.Themes[0].ID, Name: "Heat"}, "")
	testenv.Check(t, err)
	byTheme.expect(t, "after a rename", 0)
}
