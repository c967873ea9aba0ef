package e2e

import (
	"slices"
	"strings"
	"testing"

	"opine/internal/insight/insighttest"
)

func TestAnEmptyPageGivesTheRealReason(t *testing.T) {
	t.Parallel()
	s, b := newSite(t), newBrowser(t)
	says := func(address, selector, want string) {
		t.Helper()
		b.open(s.home + "?" + address)
		got := strings.Join(strings.Fields(b.eval(element(selector)+"?.innerText")), " ")
		if !strings.Contains(got, want) {
			t.Errorf("%s says %q, and not %q", address, got, want)
		}
	}
	says("", "main", "No reviews yet")

	s.store(t, times(12, insighttest.Review{Says: "Bad zip.", Source: "undated"})...)
	says("page=stars&stars=5", ".selection", "These reviews have no ratings")
	s.store(t, slices.Concat(
		times(9, insighttest.Review{Says: "Bad zip.", Source: "rated", Stars: 2}),
		times(7, insighttest.Review{Says: "Good zip.", Source: "months", Stars: 5, Day: "2026-03"}),
		times(4, insighttest.Review{
			Says: "Bad hood.", Source: "days", Product: "Parka", Stars: 1, Day: "2026-03-10",
			Attributes: map[string]string{"size": "M"},
		}),
	)...)
	for _, c := range [][3]string{
		{"page=stars&source=rated&from=2026-01-01", ".selection", "These reviews have no dates"},
		{"page=stars&source=rated", "#shift", "None of these reviews has a date"},
		{"page=stars&source=undated", "#effects", "None of these reviews has a rating"},
		{"page=stars&source=days&stars=5", ".selection", "None of the 32 reviews passes all the filters"},
		{"page=changes&by=theme", ".selection", "There are no themes yet"},
		{"page=changes&from=2026-04-01&to=2026-04-30", ".selection", "No reviews in this period"},
		{"page=reviews&from=2026-03-05&to=2026-03-20", ".selection", "21 reviews with no date, and 7 reviews dated only by"},
		{"page=compare&product=park", ".selection", "No review has the product “park”. Did you mean Parka?"},
		{"page=compare&across=source&source=days&source=months&stars=1", "#comparison", "Not shown: months"},
		{"page=reviews&attribute=colour=red", ".selection", "No review has an attribute called “colour”"},
		{"page=reviews&attribute=size=XL", ".selection", "No review has the attribute “size=XL”"},
	} {
		says(c[0], c[1], c[2])
	}

	b.open(s.home + "?page=stars&across=attribute&key=colour")
	b.shows("#shift .empty", "No review has an attribute called “colour”.")

	b.open(s.home + "?page=try")
	b.eval(element("textarea") + `.value = "Good. ".repeat(1000)`)
	b.enter("textarea", "")
	b.shows(
		"main > .notice",
		"Only the first 5,000 of these 6,000 characters were scored. opine score takes longer texts.",
	)
}
