package insight

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

func TestSearchFindsWholeWordsWhateverTheirSpelling(t *testing.T) {
	r, db := stored(t,
		review{ID: "rat", Says: "A RAT, in the café!"}, review{ID: "rating", Says: "My rating of the downloads."},
		review{ID: "curly", Says: "Don’t buy Apple’s Wi-Fi box…Straße"}, review{ID: "plain", Says: "I dont, I won't."},
		review{ID: "french", Says: "L'écran 😡 du cafe, dell'hotel"}, review{ID: "chinese", Says: "服务很好，房间小"},
		review{ID: "edited", Says: "A rat."})
	version := must(db.ActiveVersion(t.Context())).ID
	insighttest.Store(t, db, version, review{ID: "edited", Says: "The box in a fi wi."})
	want := map[string]string{
		"rat": "rat", "rat*": "rat rating", "ads": "", "CAFÉ": "french rat", "don't": "curly plain", "won": "",
		"apple strasse": "curly", "ecran 😡": "french", "wi-fi": "curly", `"in the caf*"`: "rat", `"the in"`: "",
		"hotel": "french", "房间": "chinese", "间房": "", "box -": "curly edited", "!": "rat", hostile: "",
	}
	find := func(from string, queries ...string) {
		for _, q := range queries {
			var ids []string
			for _, found := range must(r.Reviews(t.Context(), Filter{}, Search{Text: q}, 0, 10)).Reviews {
				ids = append(ids, found.ID)
			}
			slices.Sort(ids)
			same(t, q+" in "+from, strings.Join(ids, " "), want[q])
		}
	}
	for q := range want {
		find("the index", q)
	}
	_, err := r.Reviews(t.Context(), Filter{}, Search{Text: strings.Repeat("a ", mostWords+1)}, 0, 1)
	same(t, "too many words are refused", errors.Is(err, ErrBadQuestion), true)
	testenv.Check(t, db.SetTimeZone(t.Context(), "Asia/Tokyo"))
	find("the rows, while a sweep is due", "rat*", "don't", "wi-fi")
}

func TestFiguresKeepToOneStateAndLeaveOutWhatIsExcluded(t *testing.T) {
	r, db := stored(t,
		review{ID: "a", Says: "No pool. No towel. Add sauna.", Day: "2025-01-01"},
		review{ID: "b", Says: "No pool.", Day: "2025-01-02"}, review{ID: "c", Says: "No gym.", Day: "2025-01-02"})
	first := must(r.State(t.Context(), ""))
	insighttest.Store(t, db, first.Version, review{ID: "a", Says: "Add sauna.", Day: "2025-03-01"}, review{ID: "d"})
	testenv.Check(t, db.Exec(t.Context(),
		"INSERT INTO review_trust VALUES ('reviews', 'b', 'burst', false, 1), ('reviews', 'c', '', true, 1)"))
	insighttest.Count(t, db, first.Version)

	for _, c := range []struct {
		Filter
		categories []string
		reviews    string
	}{
		{Filter{State: first.State}, []string{"facilities|3|0|0|3|4", "features|1|0|1|0|1"}, "b c a"},
		{Filter{}, []string{"facilities|1|0|0|1|1", "features|1|0|1|0|1"}, "a b d"},
		{Filter{Suspects: "without"}, []string{"features|1|0|1|0|1"}, "a d"},
		{Filter{Suspects: "only"}, []string{"facilities|1|0|0|1|1"}, "b"},
		{Filter{Suspects: "excluded"}, []string{"facilities|1|0|0|1|1"}, "c"},
	} {
		c.By = ByCategory
		o := must(r.Overview(t.Context(), c.Filter, all, ""))
		same(t, "categories", lines(o.Subjects), c.categories)
		ids := strings.Fields(c.reviews)
		found := must(r.Reviews(t.Context(), c.Filter, Search{}, 1, 1))
		same(t, "the totals", []uint64{o.Volume.Reviews, found.Total}, []uint64{uint64(len(ids)), uint64(len(ids))})
		if len(ids) > 1 && c.State == 0 {
			same(t, "the second review", found.Reviews[0].ID, ids[1])
		}
	}
	same(t, "the view", testenv.Lines(t, db, "SELECT day, category, mentions, reviews FROM category_daily"),
		[]string{"2025-01-02|facilities|1|1", "2025-03-01|features|1|1"})
}

func TestAReviewCountsOnceInAProblemOfSeveralGroups(t *testing.T) {
	r, db := stored(t, review{ID: "a", Says: "No pool. No towel. No gym."}, review{ID: "b", Says: "No towel."})
	version := must(db.ActiveVersion(t.Context())).ID
	for _, statement := range []string{
		"INSERT INTO finding_groups (version, topic, id, finding_keys, group_ids) SELECT version, topic, id, " +
			"findings.key, arrayMap(a -> indexOf(['pool', 'towel'], a), findings.aspect) FROM corrected_rows",
		"INSERT INTO problem_groups (version, id, problem, category, size) " +
			"SELECT version, arrayJoin([1, 2]), 'p1', 'facilities', 1 FROM active_version",
	} {
		testenv.Check(t, db.Exec(t.Context(), statement))
	}
	insighttest.Count(t, db, version)
	f := Filter{By: ByProblem}
	same(t, "problems", lines(must(r.Subjects(t.Context(), f, all))), []string{"facilities|2|0|0|2|3"})
	found := must(r.Reviews(t.Context(), f, Search{Subject: "p1"}, 0, 1))
	same(t, "by its id", []any{found.Total, found.Reviews[0].Quotes()},
		[]any{uint64(2), []string{"No pool.", "No towel."}})
}
