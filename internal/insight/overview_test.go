package insight

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"opine/aggregate"
	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

var all = Ranking{Limit: 100}

func lines(subjects []Subject) (lines []string) {
	for _, s := range subjects {
		lines = append(lines,
			fmt.Sprintf("%s|%d|%d|%d|%d|%d", s.Name, s.Reviews, s.Positive, s.Neutral, s.Negative, s.Mentions))
	}
	slices.Sort(lines)
	return lines
}

func TestFiguresEqualIndependentSQLAndLeadToTheirReviews(t *testing.T) {
	r, db := stored(t, mixed(600)...)
	const tally = `uniqExact(review_id), uniqExactIf(review_id, sentiment = 'positive'), uniqExactIf(review_id, sentiment = 'neutral'),
		uniqExactIf(review_id, sentiment = 'negative'), count()`
	for where, f := range map[string]Filter{
		"true": {},
		"source = 'app' AND day BETWEEN '2025-02-01' AND '2025-02-28'": {
			Sources: []string{"app"}, From: "2025-02-01", To: "2025-02-28",
		},
		"day BETWEEN '2025-01-20' AND '2025-02-10' AND time_precision != 'month'": {
			From: "2025-01-20", To: "2025-02-10",
		},
		"product NOT IN ('b', '') AND stars >= 3.5 AND attributes['country'] != 'CA'": {
			Products: []string{"a", hostile}, Stars: []int{4, 5}, Attributes: []string{"country=" + hostile},
		},
		"day <= '2025-02-28'": {To: "2025-02-28", Confidence: 0.6},
	} {
		t.Run(where, func(t *testing.T) {
			chosen := fmt.Sprintf("review_id IN (SELECT id FROM reviews WHERE %s) AND confidence >= %v",
				where, f.Confidence)
			o := must(r.Overview(t.Context(), f, all, ""))
			same(t, "aspects", lines(o.Subjects),
				testenv.Lines(t, db, "SELECT aspect, "+tally+" FROM triplets WHERE "+chosen+" GROUP BY aspect"))
			same(t, "volume", []string{
				fmt.Sprintf("%d|%d|%v|%d", o.Volume.Reviews, o.Volume.Rated, o.Volume.StarsSum, o.Volume.Sentences),
			},
				testenv.Lines(t, db,
					"SELECT count(), count(stars), sum(stars), sum(sentence_count) FROM reviews WHERE "+where))
			overall := f
			overall.By = ByOverall
			same(t, "overall opinions", lines(must(r.Subjects(t.Context(), overall, all))),
				testenv.Lines(t, db, "SELECT lower(opinion_text) AS words, "+tally+" FROM overall_opinions WHERE "+
					chosen+" GROUP BY words"))

			behind := func(what string, n uint64, f Filter, s Search) {
				t.Helper()
				same(t, what, must(r.Reviews(t.Context(), f, s, 0, 1)).Total, n)
			}
			v, top, recent := o.Volume, o.Subjects[0], f
			recent.From, recent.To = o.Now.From, o.Now.To
			behind("complaints", top.Negative, f, Search{Subject: top.Name, Sentiment: "negative"})
			behind("recent praise", top.Now.Positive, recent, Search{Subject: top.Name, Sentiment: "positive"})
			behind("complaining", v.Complaining, f, Search{Sentiment: "negative"})
			behind("rated", v.Rated, f, Search{Rated: true})
			for holding, n := range map[string]uint64{
				"no_triplet": v.WithoutTriplet, "empty": v.Empty, "failed": v.Failed,
			} {
				behind(holding, n, f, Search{Holding: holding})
			}
			d := must(r.Details(t.Context(), f, hostile))
			behind("an opinion word", d.Opinions[0].Reviews, f, Search{Subject: hostile, Opinion: d.Opinions[0].Name})
			behind("the best product", d.Best[0].Negative, f.Only(d.Best[0].Name, ""),
				Search{Subject: hostile, Sentiment: "negative"})
			c := must(r.Compare(t.Context(), f, Sides{Across: "product"}, 3))
			behind("a compared cell", c.Lines[2].Tallies[1].Positive, f.Only(c.Columns[1].Name, ""), Search{
				Subject: c.Lines[2].Name, Sentiment: "positive",
			})

			h, drawn := must(r.History(t.Context(), f, top.Name, "")), o.Trend.LeftOut
			same(t, "the subject's own page", h.Tally, top.Tally)
			for _, p := range o.Trend.Points {
				drawn += p.Volume.Reviews
			}
			same(t, "the trend's reviews", drawn, v.Reviews)
			point := h.Trend.Points[len(h.Trend.Points)/2]
			recent.From, recent.To = point.From, point.To
			behind("a point", point.Subject.Reviews, recent, Search{Subject: top.Name})
		})
	}
}

func TestReviewsDatedByMonthMakeNoDailySpike(t *testing.T) {
	r, _ := stored(t, slices.Concat(times(50, review{Day: "2020-03"}), times(30, review{Day: "2020-04"}),
		times(2, review{Day: "2020-04-10"}), times(1, review{}))...)
	o := must(r.Overview(t.Context(), Filter{}, all, ""))
	same(t, "by default", []any{o.Trend.Step, len(o.Trend.Points), o.Trend.Points[1].Volume.Reviews, o.Trend.LeftOut},
		[]any{monthly, 2, uint64(32), uint64(1)})
	same(t, "the periods", []Period{o.Before.Period, o.Now.Period}, []Period{
		{"2020-03-01", "2020-03-31"}, {"2020-04-01", "2020-04-30"},
	})
	days := must(r.Overview(t.Context(), Filter{}, all, daily)).Trend
	same(t, "by day", []uint64{days.Points[0].Volume.Reviews, days.LeftOut}, []uint64{0, 81})
}

func TestAnUnfinishedPeriodIsMarked(t *testing.T) {
	r, _ := stored(t, review{Day: "2020-03-02"}, review{Day: "2020-03-11"}, review{Day: "2190-01-01"})
	trend := must(r.Overview(t.Context(), Filter{}, all, weekly)).Trend
	same(t, "weeks", []any{len(trend.Points), trend.Points[0].Partial, trend.Points[1].Partial, trend.LeftOut},
		[]any{2, false, true, uint64(1)})
}

func TestThemesCoverAllHistoryAtOnce(t *testing.T) {
	r, db := stored(t,
		review{Says: "Bad staff. Bad waiter. Good waiter.", Day: "2020-01-01"},
		review{Says: "Good staff. Good thing. Okay soup."},
		review{Says: "😍 It WON’T  turn on. Good soup."},
		review{Says: "It won't turn only left."},
	)
	want := []string{"Power|1|0|0|1|1", "Service|2|2|0|1|4"}
	setThemes(t, db, "themes:\n  Service: [Staff, waiters]\n  Power: {phrases: [wont turn on]}\nhidden: [thing]")
	for _, source := range []string{"the rows", "the figures"} {
		same(t, source, lines(must(r.Subjects(t.Context(), Filter{By: ByTheme}, all))), want)
		testenv.Check(t, aggregate.New(db).Refresh(t.Context()))
	}
	same(t, "the view", testenv.Lines(t, db, "SELECT theme, sum(reviews), sum(positive), sum(neutral), "+
		"sum(negative), sum(mentions) FROM theme_daily GROUP BY theme"), want)
	same(t, "hidden", len(must(r.Subjects(t.Context(), Filter{}, all))), 3)
	same(t, "in no theme", must(r.Unthemed(t.Context(), ""))[0].Name, "soup")

	found := must(r.Reviews(t.Context(), Filter{By: ByTheme}, Search{Subject: "Power"}, 0, 10)).Reviews
	same(t, "the phrase", []any{found[0].Quotes(), found[0].Marks[0].Opinion}, []any{
		[]string{"😍 It WON’T  turn on."}, Range{5, 19},
	})

	setThemes(t, db, "themes:\n  Service: [staff]")
	same(t, "after a change", lines(must(r.Subjects(t.Context(), Filter{By: ByTheme}, all))),
		[]string{"Service|2|1|0|1|2"})
}

func TestAReviewShowsEachFindingAndWhichOfThemASearchAsksFor(t *testing.T) {
	r, db := stored(t, review{Says: "No water. Add timer. Poor. Good water."})
	setThemes(t, db, "themes:\n  Tap: [water]")
	marks := func(f Filter, s Search) (marks []string) {
		found := must(r.Reviews(t.Context(), f, s, 0, 1)).Reviews[0]
		same(t, "the language", found.Language, "en")
		for _, m := range found.Marks {
			phrase := found.Text[m.Opinion.Start:m.Opinion.End]
			marks = append(marks, fmt.Sprintf("%s|%s|%s|%s|%t", m.Name, phrase, m.Kind, m.Category, m.Hit))
		}
		return marks
	}
	same(t, "complaints", marks(Filter{}, Search{Sentiment: "negative"}), []string{
		"water|No water|fact|facilities|true", "timer|Add timer|request|features|false", "|Poor|opinion||true",
		"water|Good|opinion||false",
	})
	same(t, "a theme's sure praise",
		marks(Filter{By: ByTheme, Confidence: 0.6}, Search{Subject: "Tap", Sentiment: "positive"}), []string{
			"water|No water|fact|facilities|false", "timer|Add timer|request|features|false",
			"water|Good|opinion||true",
		})
	same(t, "an overall opinion", marks(Filter{By: ByOverall}, Search{Subject: "poor"})[2], "|Poor|opinion||true")
}

func TestSearchFindsWordsAndPhrasesInAnyCase(t *testing.T) {
	r, _ := stored(t, review{ID: "old", Says: "The CAFÉ is 100% fine.", Day: "2020-01"},
		review{ID: "new", Says: "Fine café. Bad.", Day: "2021-01-01"}, review{ID: "undated", Says: hostile})
	for text, want := range map[string][]string{
		"":            {"new", "old", "undated"},
		"fine café":   {"new", "old"},
		`“fine café”`: {"new"},
		"%":           {"old"},
		hostile:       {"undated"},
		"tea":         nil,
	} {
		var ids []string
		for found, err := range must(r.AllReviews(t.Context(), Filter{}, Search{Text: text}, 10)) {
			ids = append(ids, must(found, err).ID)
		}
		same(t, text, ids, want)
	}
	same(t, "overall", must(r.Reviews(t.Context(), Filter{}, Search{Holding: "overall"}, 0, 5)).
		Reviews[0].Marks[0].Opinion, Range{11, 14})
	same(t, "a month", must(r.Reviews(t.Context(), Filter{}, Search{}, 1, 1)).Reviews[0].Date, "2020-01")
}

func TestAnExportOfSeveralFetchesHasEachReviewOnceAndInOrder(t *testing.T) {
	var reviews []review
	var want, got []string
	for i := range 900 { // Ids this long fill a fetch at about 750.
		want = append(want, fmt.Sprintf("%01000d", i))
		reviews = append(reviews, review{ID: want[i], Says: "Bad fan."})
	}
	r, _ := stored(t, reviews...)
	for found, err := range must(r.AllReviews(t.Context(), Filter{}, Search{}, 10_000)) {
		got = append(got, must(found, err).ID)
	}
	same(t, "ids", got, want)
}

func TestChoicesNameWhatTheReviewsHave(t *testing.T) {
	r, _ := stored(t, append(times(2, review{
		Product: "Kettle", Source: "shop", Attributes: map[string]string{"app": "2"},
	}), review{Product: "Lamp"})...)
	for of, want := range map[string][]Choice{
		"product":   {{"Kettle", 2}, {"Lamp", 1}},
		"source":    {{"shop", 2}},
		"attribute": {{"app=2", 2}},
		"key":       {{"app", 2}},
	} {
		same(t, of, must(r.Choices(t.Context(), "", of, "")), want)
	}
	same(t, "by text", must(r.Choices(t.Context(), "", "product", "LA")), []Choice{{"Lamp", 1}})
}

func TestAQuestionKeepsToItsVersion(t *testing.T) {
	db, first := servers.Migrated(t)
	insighttest.Store(t, db, first.ID, review{Says: "Bad fan."})
	insighttest.Store(t, db, insighttest.Promote(t, db), review{Says: "Good lid."})
	r := New(db)
	same(t, "the active one", lines(must(r.Subjects(t.Context(), Filter{}, all))), []string{"lid|1|1|0|0|1"})
	same(t, "the first", lines(must(r.Subjects(t.Context(), Filter{Version: first.ID}, all))),
		[]string{"fan|1|0|0|1|1"})
	for want, f := range map[error]Filter{
		ErrVersionGone: {Version: "v9"}, ErrBadQuestion: {From: "2020-02-01", To: "2020-01-01"},
	} {
		if _, err := r.Subjects(t.Context(), f, all); !errors.Is(err, want) {
			t.Errorf("%+v: %v", f, err)
		}
	}
}

func TestAnEmptyDatabaseAnswersEveryQuestion(t *testing.T) {
	r, _ := stored(t)
	for _, f := range []Filter{
		{}, {By: ByTheme, From: "1900-01-01"}, {By: ByOverall, To: "2299-12-31", Stars: []int{1}},
	} {
		ctx := t.Context()
		same(t, fmt.Sprint(f), []int{
			len(must(r.Overview(ctx, f, all, daily)).Subjects),
			len(must(r.History(ctx, f, "fan", "")).Trend.Points),
			len(must(r.Details(ctx, f, "fan")).Best),
			len(must(r.Changes(ctx, f)).Rises),
			len(must(r.Stars(ctx, f)).Effects),
			len(must(r.Shift(ctx, f, Explaining{})).Parts),
			len(
				must(r.Compare(ctx, f, Sides{Across: "source"}, 5)).Lines,
			),
			len(must(r.Reviews(ctx, f, Search{}, 0, 5)).Reviews),
		}, make([]int, 8))
	}
}
