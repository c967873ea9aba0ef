package digest

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"opine/internal/insight"
	"opine/internal/insight/catalogue"
	"opine/internal/insight/stats"
)

const hostile = "<img src=x> [click](https://example.com) *bold* @here\n# title \x1b[31m"

func written(t *testing.T, p insight.Priorities, format Format, dashboard *url.URL) string {
	t.Helper()
	var out strings.Builder
	if err := Describe(p, insight.Filter{Products: []string{hostile}}, dashboard).Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestADigestGivesTheFiguresAndKeepsCustomersWordsPlain(t *testing.T) {
	march := insight.Period{From: "2026-03-01", To: "2026-03-31"}
	problem := insight.Priority{
		Problem: catalogue.Problem{ID: "p1", Name: "no parcel " + hostile, Category: "delivery"}, Reviews: 120,
		Trend: insight.Rising,
		Rise: &insight.Rise{Periods: insight.Window{Now: march}, Rise: stats.Rise{Complaints: stats.Complaints{
			Now: stats.Share{Reviews: 60, Of: 200}, Before: stats.Share{Reviews: 40, Of: 800},
		}}},
		Cost: &insight.Effect{PerReview: stats.Estimate{Stars: -1.26}, OnMean: stats.Estimate{Stars: -0.15}},
		Worst: &insight.WorstPlace{
			Name: hostile, Here: stats.Share{Reviews: 100, Of: 400}, Elsewhere: stats.Share{Reviews: 20, Of: 800},
		},
		Quotes: []insight.Quote{{Text: hostile, Date: "2026-03", Stars: new(1.0)}},
	}
	p := insight.Priorities{
		Grouped: true, Volume: insight.Volume{Reviews: 1200}, Extent: insight.Period{From: "2026-01-05", To: march.To},
		Problems: []insight.Priority{problem}, Requests: []insight.Priority{problem},
	}
	live := map[Format]string{
		HTML:     `<img|<script|<link|href=|\x1b`,
		Markdown: `[^\\][<@\[]|\n# title|\x1b`,
		Text:     `\n# title|\x1b`,
	}
	for format, active := range live {
		got := written(t, p, format, nil)
		for _, want := range []string{
			"5 Jan to 31 Mar 2026", "1,200 reviews", "No parcel", "120 reviews (10%)",
			"Rising: 30% of reviews (1 Mar to 31 Mar 2026), up from 5.0%.",
			"Costs 1.3 stars in each review that has it, and lowers the mean rating by 0.15.",
			"25% of its reviews, against 2.5% elsewhere",
		} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, got)
			}
		}
		if found := regexp.MustCompile(active).FindString(got); found != "" {
			t.Errorf("%s has %q:\n%s", format, found, got)
		}
	}

	dashboard := &url.URL{
		Scheme: "https",
		User:   url.UserPassword("kim", "secret"),
		Host:   "reviews.example.com",
		Path:   "/",
	}
	if got := written(t, p, HTML, dashboard); strings.Contains(got, "secret") || !strings.Contains(got, "subject=p1") {
		t.Errorf("the links are wrong:\n%s", got)
	}
	p = insight.Priorities{Volume: p.Volume}
	if got := written(t, p, Markdown, nil); !strings.Contains(got, "opine replay --model builtin --promote") {
		t.Errorf("without categories, it does not say how to get problems:\n%s", got)
	}
}

func TestADigestNamesItsFilters(t *testing.T) {
	w := writer{filter: insight.Filter{Sources: []string{"shop"}, Languages: []string{"de"}, Suspects: "only"}}
	if got, want := w.scope(), "All reviews · shop · de · only suspect reviews"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
