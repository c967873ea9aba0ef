package insight

import (
	"fmt"
	"slices"
	"testing"

	"opine/internal/insight/insighttest"
	"opine/internal/insight/stats"
	"opine/internal/insight/turning"
	"opine/internal/store"
	"opine/internal/testenv"
)

func searchForTurns(t *testing.T, db *store.DB) {
	t.Helper()
	version := must(db.ActiveVersion(t.Context()))
	insighttest.Count(t, db, version.ID)
	for searcher, more := turning.NewSearcher(db), true; more; {
		more = must(searcher.Do(t.Context(), version))
	}
}

// makeProblems makes the complaints about each of some aspects a problem, which is named "no ASPECT".
func makeProblems(t *testing.T, db *store.DB, aspects ...string) {
	t.Helper()
	for _, statement := range []string{
		"INSERT INTO finding_groups (version, topic, id, finding_keys, group_ids) SELECT version, topic, id, " +
			"findings.key, arrayMap(a -> indexOf($1, a), findings.aspect) FROM corrected_rows",
		"INSERT INTO problem_groups (version, id, problem, category, size) " +
			"SELECT version, arrayJoin(arrayEnumerate($1)) AS n, concat('p', toString(n)), 'facilities', 1 FROM active_version",
		"INSERT INTO problem_labels (version, group_id, words) " +
			"SELECT version, arrayJoin(arrayEnumerate($1)) AS n, concat('no ', $1[n]) FROM active_version",
	} {
		testenv.Check(t, db.Exec(t.Context(), statement, aspects))
	}
	insighttest.Count(t, db, must(db.ActiveVersion(t.Context())).ID)
}

// fallen returns two reviews a day for 300 days. They have 4.8 stars until 1 August 2024, and then 1.3, when half
// begin to complain of the sound. A tenth always complain of the help.
func fallen(product string) (reviews []review) {
	for i := range 600 {
		r := review{
			ID: fmt.Sprint(product, i), Product: product, Source: "store", Day: string(Day("2024-06-02").Add(i / 2)),
			Stars: []float64{5, 5, 4, 5, 5}[i%5], Says: "Good app.",
		}
		if i >= 120 {
			r.Stars, r.Says = []float64{1, 1, 2, 1, 1, 2, 1, 1, 2, 1}[i%10], []string{"No sound.", "Bad."}[i%2]
		}
		if i%10 == 3 {
			r.Says += " No help."
		}
		reviews = append(reviews, r)
	}
	return reviews
}

func TestAFallIsToldInASentenceAndNoDefaultComparisonStraddlesItUnmentioned(t *testing.T) {
	steady := fallen("steady")
	for i := range steady {
		steady[i].Source, steady[i].Stars, steady[i].Says = "shop", float64(3+i%3), "Good app."
	}
	r, db := stored(t, slices.Concat(fallen(hostile), steady)...)
	makeProblems(t, db, "sound", "help")
	searchForTurns(t, db)
	texts := func(f Filter) (texts []string) {
		for _, p := range must(r.TurningPoints(t.Context(), f)) {
			texts = append(texts, fmt.Sprint(p.Headline, " ", p.Text))
		}
		return texts
	}
	fall := []string{
		"true " + hostile + ": fell from 4.8 to 1.3 stars around 1 August 2024, when the problem “no sound” began.",
		"false " + hostile + ": complaints about rooms and facilities rose from 10% to 60% of reviews around " +
			"1 August 2024, when the problem “no sound” began.",
	}
	same(t, "the points", texts(Filter{}), fall)
	for _, f := range []Filter{{Products: []string{"steady"}}, {Sources: []string{"shop"}}, {From: "2024-09-01"}} {
		same(t, fmt.Sprint("the points under ", f), texts(f), []string(nil))
	}

	alone := Filter{Products: []string{hostile}}
	o := must(r.Overview(t.Context(), alone, all, ""))
	same(t, "the product's periods", Window{o.Now.Period, o.Before.Period},
		Window{Period{"2024-08-01", "2025-03-28"}, Period{"2024-06-02", "2024-07-31"}})
	same(t, "its rise", must(r.Changes(t.Context(), alone)).Rises[0].Subject, "sound")
	o = must(r.Overview(t.Context(), Filter{To: "2024-10-15"}, all, ""))
	same(
		t,
		"what a comparison of all products mentions",
		[]any{o.Now.From, len(o.TurningPoints), o.TurningPoints[0].Day},
		[]any{Day("2024-09-16"), 1, Day("2024-08-01")},
	)

	suspect := func(excluded bool, sequence int) {
		testenv.Check(
			t,
			db.Exec(t.Context(), "INSERT INTO review_trust SELECT topic, id, 'g', $1, $2 FROM current_rows "+
				"WHERE source = 'store' AND stars > 3", excluded, sequence),
		)
		searchForTurns(t, db)
	}
	suspect(true, 1)
	same(t, "with the high ratings excluded", texts(Filter{}), []string(nil))
	suspect(false, 2)
	same(t, "with that taken back", texts(Filter{})[0],
		fall[0]+" Suspect reviews may explain it: they are 100% of those just before, and 0% of those just after.")

	moved := fallen(hostile)
	for i := range moved {
		moved[i].Product, moved[i].Says, moved[i].Day = "renamed", "", moved[i].Day[:7]
	}
	insighttest.Store(t, db, must(db.ActiveVersion(t.Context())).ID, moved...)
	searchForTurns(t, db)
	same(t, "after a move to another product, and to months", texts(Filter{}), []string{
		"true renamed: fell from 4.8 to 1.3 stars around August 2024. " +
			"Suspect reviews may explain it: they are 100% of those just before, and 0% of those just after.",
	})
}

func TestManySmallProductsAreSearchedTogether(t *testing.T) {
	reviews := fallen("")
	for i := range reviews {
		reviews[i].Product, reviews[i].Says = fmt.Sprint("item ", i%250), ""
	}
	r, db := stored(t, append(reviews, review{Stars: 5}, review{Stars: 5, Day: "2190-01-01"})...)
	searchForTurns(t, db)
	points := must(r.TurningPoints(t.Context(), Filter{}))
	same(t, "the points", []any{len(points), points[0].Text, points[0].LevelAfter},
		[]any{1, "Fell from 4.8 to 1.3 stars around 1 August 2024.", Level{Period{"2024-08-01", "2025-03-28"}, 480}})
}

func TestVersionsSortAsVersions(t *testing.T) {
	want := []string{
		"unknown", "0.9", "1.2.9", "1.2.10", "v1.10", "2.0.0-beta.2", "2.0.0-beta.10", "2.0.0-rc1", "2.0", "2.0.0 (99)",
		"2.0.0 (100)", "2.0.1", "10",
	}
	got := slices.Sorted(slices.Values(want))
	slices.SortFunc(got, compareVersions)
	same(t, "the order", got, want)
	same(t, "which are versions", []bool{
		areVersions("appVersion", []string{"7", "8", "n/a"}), areVersions("app", []string{"1.2.3", "v2"}),
		areVersions("price", []string{"9.99", "19.99"}), areVersions("country", []string{"CA", "US"}),
		areVersions("app", []string{"1.9", "1.10", "1.11"}), areVersions("Versión", []string{"7", "8"}),
		areVersions("size", []string{"9.5", "10", "10.5"}),
	}, []bool{true, true, false, false, true, true, false})
}

func TestAProblemIsNewInTheSmallVersionThatFirstHadIt(t *testing.T) {
	sides, volumes := []string{"1.8", "1.9", "1.10", "1.11"}, sideCounts{"1.8": 300, "1.9": 50, "1.10": 8, "1.11": 60}
	for want, complaints := range map[string]sideCounts{
		"1.10": {"1.8": 1, "1.9": 1, "1.10": 2, "1.11": 20}, "1.11": {"1.8": 1, "1.9": 1, "1.11": 20},
	} {
		_, ahead := aheadOfOthers(stats.Target{}, sides, complaints, volumes, true)
		same(t, "the first version", ahead[len(ahead)-1].Side, want)
	}
}

func TestAProblemThatIsNewInAVersionIsNamedThereAlone(t *testing.T) {
	var reviews []review
	for place, version := range []string{"5.7", "5.8", "5.9", "5.10", "5.11", "5.12", "unknown"} {
		for i := range 60 {
			r := review{
				Product:    "app",
				Says:       "Good app.",
				Attributes: map[string]string{"app_version": version, hostile: "CA"},
			}
			switch {
			case i < 6:
				r.Says = "No help."
			case i < 24 && place >= 3:
				r.Says = "No sound."
			case i >= 50:
				r.Says, r.Attributes[hostile], r.Language = "No map.", hostile, "de"
			}
			reviews = append(reviews, r)
		}
	}
	// Another product's versions say nothing of this one's.
	other := times(60, review{Product: "game", Says: "No help.", Attributes: map[string]string{"app_version": "5.12"}})
	r, db := stored(
		t,
		append(append(reviews, other...), review{Attributes: map[string]string{"app_version": "6.0"}})...)
	versions, countries := Sides{"attribute", "app_version"}, Sides{"attribute", hostile}
	standouts := func(f Filter, sides Sides) (lines []string) {
		for _, s := range must(r.Standouts(t.Context(), f, sides)).Standouts {
			lines = append(lines, fmt.Sprint(s.Target, s.Side, s.Here, s.Others, s.New))
		}
		return lines
	}
	line := func(by, subject, product, side string, here, of, others, ofOthers uint64) string {
		return fmt.Sprint(stats.Target{By: by, Subject: subject, Product: product}, side,
			stats.Share{Reviews: here, Of: of}, stats.Share{Reviews: others, Of: ofOthers}, true)
	}
	same(
		t,
		"without problems",
		standouts(Filter{}, versions),
		[]string{line("aspect", "sound", "app", "5.10", 18, 60, 0, 180)},
	)
	makeProblems(t, db, "sound", "help", "map")
	same(
		t,
		"by version",
		standouts(Filter{}, versions),
		[]string{line("problem", "no sound", "app", "5.10", 18, 60, 0, 180)},
	)
	same(t, "by country", standouts(Filter{}, countries)[0], line("problem", "no map", "", hostile, 70, 70, 0, 350))

	for want, f := range map[string]Filter{
		"[5.9 5.10 5.11 5.12]": {},
		"[5.7 5.10 5.11 5.12]": {Attributes: []string{"app_version=5.7"}},
		"[5.8 5.10]":           {Attributes: []string{"app_version=5.10", "app_version=5.8", hostile + "=CA"}},
	} {
		c := must(r.Compare(t.Context(), f, versions, 10))
		same(t, "the columns", fmt.Sprint(namesOf(c.Columns)), want)
		sound := c.Lines[slices.IndexFunc(c.Lines, func(l Line) bool { return l.Name == "sound" })]
		same(
			t,
			"complaints in the first two",
			[]uint64{sound.Tallies[0].Negative, sound.Tallies[1].Negative},
			[]uint64{0, 18},
		)
	}
	languages := must(r.Compare(t.Context(), Filter{}, Sides{Across: "language"}, 10)).Columns
	same(t, "by language", languages[1], Column{Name: "de", Reviews: 70})
	same(
		t,
		"its reviews",
		must(r.Reviews(t.Context(), Filter{Languages: []string{"de"}}, Search{}, 0, 1)).Total,
		uint64(70),
	)
}
