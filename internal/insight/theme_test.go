package insight

import (
	"fmt"
	"slices"
	"testing"

	"opine/internal/insight/catalogue"
	"opine/internal/insight/insighttest"
	"opine/internal/insight/themes"
	"opine/internal/testenv"
	"opine/internal/text"
)

func TestThemesCoverCategoriesAndProblemsInTheirProducts(t *testing.T) {
	t.Parallel()
	r, db := stored(t, slices.Concat(
		times(3, review{Says: "Late parcel. No towel. No towels.", Product: "shop", Stars: 1, Day: "2025-01-01"}),
		times(2, review{Says: "Late reply. Good parcel. Poor parcel.", Product: "app", Stars: 2, Day: "2025-01-02"}),
		times(1, review{Says: "No towel. No soap. Good towel.", Product: hostile, Stars: 3, Day: "2025-01-03"}))...)
	ctx, version := t.Context(), must(r.State(t.Context(), "")).Version
	insighttest.Group(t, db, version,
		insighttest.Problem{ID: "p1", Category: "facilities", Phrases: []string{"no towel", "no towels"}},
		insighttest.Problem{ID: "p2", Category: "facilities", Phrases: []string{"no soap"}})
	setThemes(t, db, fmt.Sprintf(`themes:
  Post: {categories: [delivery], aspects: [parcel], products: [shop]}
  Replies: {categories: [delivery], aspects: [parcel], problems: [p1], products: [app, %q]}
  Bath: {problems: [p1, gone], aspects: [towel], products: [shop]}
  Soap: {problems: [p2]}`, hostile))

	// Each line is a theme's reviews, those that are positive, neutral and negative, and its mentions.
	expect := func(what string, want ...string) {
		t.Helper()
		for _, from := range []string{"the rows", "the figures"} {
			subjects := must(r.Subjects(ctx, Filter{By: ByTheme}, Ranking{Limit: 10}))
			same(t, what+", from "+from, lines(subjects), want)
			for _, s := range subjects {
				found := must(r.Reviews(ctx, Filter{By: ByTheme}, Search{Subject: s.ID, Sentiment: "negative"}, 0, 10))
				same(t, "the complaints about "+s.Name, found.Total, s.Negative)
				same(t, "that has quotes", len(found.Reviews[0].Quotes()) > 0, true)
			}
			insighttest.Count(t, db, version)
		}
		same(t, what+", from the view", testenv.Lines(t, db, "SELECT theme, sum(reviews), sum(positive), "+
			"sum(neutral), sum(negative), sum(mentions) FROM theme_daily GROUP BY theme"), want)
	}
	expect("at first", "Bath|3|0|0|3|9", "Post|3|0|0|3|3", "Replies|3|2|0|3|7", "Soap|1|0|0|1|1")
	same(
		t,
		"the sure findings",
		lines(must(r.Subjects(ctx, Filter{By: ByTheme, Confidence: 0.6}, Ranking{Limit: 3})))[2],
		"Replies|3|2|0|3|5",
	)
	var members []string
	for _, m := range must(r.Details(ctx, Filter{By: ByTheme}, "Replies")).Members {
		members = append(members, fmt.Sprint(m.Label, " ", must(r.Reviews(ctx, Filter{By: ByTheme},
			Search{Subject: "Replies", Member: m.Name}, 0, 1)).Total))
	}
	same(t, "the members", members, []string{"Delivery (category) 2", "parcel 2", "no towel (problem) 1"})
	same(t, "a preview", must(r.Preview(ctx, Filter{}, []string{"p1", "p2"}, 5)).Total, uint64(4))

	must(catalogue.Apply(ctx, db, version, "", catalogue.Operation{Action: "merge", Problem: "p2", Into: "p1"}))
	soap := must(r.Titles(ctx, "", ByTheme)).Of(ByTheme, "Soap").ID
	must(themes.Apply(ctx, db, themes.Operation{Action: themes.Rename, Theme: soap, Name: "Supplies"}, ""))
	expect("after a merge", "Bath|3|0|0|3|9", "Post|3|0|0|3|3", "Replies|3|2|0|3|8", "Supplies|4|0|0|4|8")
	for _, link := range []string{soap, "Soap", "Supplies"} {
		same(t, "a link to "+link, must(r.History(ctx, Filter{By: ByTheme}, link, "")).Tally.Reviews, uint64(4))
	}
}

func TestAPhraseHasTheSentimentOfItsSentencesFindings(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"Good customer service.":                       "positive",
		"Bad CUSTOMER-service.":                        "negative",
		"Add customer service. Bad fan.":               "neutral",
		"Good fan. Called customer service.":           "negative", // The model has no categories, and misses facts.
		"Add timer. Called customer service.":          "neutral",
		"Late parcel. Called customer service.":        "negative",
		"Good customer service, but Bad fan.":          "positive",
		"Good fan's — lid, but Bad customer’ service.": "negative",
		"Bad é😍 fan, but Good service.":                "",
		"Bad é😍 fan, but Good customer service.":       "positive",
	}
	var reviews []review
	for says := range want {
		reviews = append(reviews, review{ID: says, Says: says})
	}
	r, db := stored(t, reviews...)
	setThemes(t, db, "themes: {Help: {phrases: [customer service]}}")
	got := map[string]string{"Bad é😍 fan, but Good service.": ""}
	for _, sentiment := range []string{"positive", "neutral", "negative"} {
		search := Search{Subject: "Help", Sentiment: sentiment}
		for _, found := range must(r.Reviews(t.Context(), Filter{By: ByTheme}, search, 0, 20)).Reviews {
			got[found.ID] += sentiment
		}
	}
	same(t, "the sentiments", got, want)
}

func TestAVersionSaysWhetherItHasCategories(t *testing.T) {
	t.Parallel()
	r, db := stored(t, review{Says: "Bad fan."})
	first := must(r.State(t.Context(), ""))
	second := insighttest.Promote(t, db)
	empty := must(r.State(t.Context(), ""))
	insighttest.Store(t, db, second, review{Says: "Late parcel."})
	same(
		t,
		"without, empty, with",
		[]bool{first.Categories, empty.Categories, must(r.State(t.Context(), "")).Categories},
		[]bool{false, true, true},
	)

	var labels []string
	for _, c := range text.Categories() {
		labels = append(labels, c.Name+"|"+c.Label)
	}
	same(t, "the labels in SQL", testenv.Lines(t, db, "SELECT * FROM categories"), slices.Sorted(slices.Values(labels)))
}
