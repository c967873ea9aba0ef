package e2e

import (
	"testing"

	"opine/internal/insight/insighttest"
)

func TestACorrectionOnThePageReachesTheFiguresAndTheLabels(t *testing.T) {
	t.Parallel()
	s, b := newSite(t), newBrowser(t)
	b.open(s.home + "?page=check")
	b.shows("#score .empty", "No sentence has been checked yet.")
	s.start(t, "corrections", "export").exits(t, 1).says(t, "no sentence has been checked yet")
	s.store(t, insighttest.Review{ID: "late", Says: "My <b>parcel never came.", Stars: 1, Product: "Shop"},
		insighttest.Review{ID: "zip", Says: "Bad zip.", Stars: 3})

	b.asPhone()
	b.open(s.home + "?page=check")
	b.shows(".doubt .why", "It has one or two stars, and no complaint was found")
	b.shows("#stars tbody th", "All products", "Shop")
	b.click(".doubt .add")
	for _, word := range []string{".phrase button:nth-child(7)", ".phrase button:nth-child(6)", ".subject button:nth-child(5)"} {
		b.click(word)
	}
	b.choose(".adding [name=category]", "delivery")
	b.fits()
	b.click(".adding .primary")
	b.shows(".point .words", "parcel: never came")
	b.shows("#score tbody tr:first-child td:nth-child(2)", "0 of 1")
	b.fits()

	b.resize(1300, 900)
	b.open(s.home + "?page=reviews&stars=3")
	b.click(".review .correct")
	b.choose(".point select", "positive")
	b.shows(".review > .text mark.positive", "Bad")
	b.shows(".review .corrected", "Corrected or confirmed")
	s.expect(t, "SELECT aspect, phrase, sentiment, category FROM findings",
		"parcel|never came|negative|delivery", "zip|Bad|positive|")

	for _, form := range [][]string{nil, {"--csv"}} {
		labels := writeFile(t, s.run(t, append([]string{"corrections", "export"}, form...)...).stdout.String())
		start(t, "labels", labels).exits(t, 0).says(t, `"text":"never came","start":13`, `"sentiment":"positive"`)
	}

	b.click(".review .undo")
	b.shows(".review > .text mark.negative", "Bad")
	b.shows(".review .corrected")
}
