package e2e

import (
	"slices"
	"testing"
	"time"

	"opine/internal/insight/insighttest"
)

func TestATurningPointIsShownBecomesAnEventAndLeadsToItsVersion(t *testing.T) {
	t.Parallel()
	s, b := newSite(t), newBrowser(t)
	var reviews []insighttest.Review
	for day := range 120 {
		r := insighttest.Review{
			Says: "Good sound.", Stars: 5, Product: markup, Attributes: map[string]string{"app_version": "2.9"},
			Day: time.Date(2025, 6, 2+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
		}
		if day >= 60 {
			r.Says, r.Stars, r.Language, r.Attributes["app_version"] = "No sound.", 1, "de", "2.10"
		}
		reviews = slices.Concat(reviews, times(2, r))
	}
	s.store(t, reviews...)
	const fall = "ell from 5.0 to 1.0 stars around 1 August 2025"

	// The dashboard finds it by itself, and an open page follows.
	b.open(s.home + "?page=changes&by=aspect")
	b.shows("#turns li > p:first-child", "▼"+markup+": f"+fall+".")
	b.shows("#rises .turn-within", "▼The later period starts at a turning point. "+markup+": f"+fall+".")
	b.click("#turns button")
	b.shows("#events li b", "Fell from 5.0 to 1.0 stars")
	b.click("#events [aria-label^=Edit]")
	b.eval(element("#events [name=name]") + ".select()")
	b.enter("#events [name=name]", "<b>2.10")
	b.shows("#events li b", "<b>2.10")
	b.click("#events [aria-label^=Remove]")
	b.shows("#events li b")
	b.click(".outcome button")
	b.click("#events li a")
	b.shows("#rises h2", "Before and after <b>2.10, 1 Aug 2025")
	b.shows("#rises .rise h3", "soundNew")

	s.run(t, "digest", "--from", "2025-09-20", "--format", "markdown").says(t, "A turning point", fall)

	b.asPhone()
	b.fits()
	b.open(s.home)
	b.shows("#turns li > p:first-child", "▼"+markup+": f"+fall+".")
	b.fits()
	b.open(s.home + "?page=subject&by=category&subject=facilities")
	b.shows(".marks a",
		markup+": complaints about rooms and facilities rose from 0% to 100% of reviews around 1 August 2025",
		"<b>2.10, 1 Aug 2025")

	b.open(s.home + "?page=compare&across=attribute&by=aspect")
	b.until(`[...document.querySelectorAll("#comparison thead bdi")].map((e) => e.textContent).join() == "2.9,2.10"`)
	b.shows(".standouts h3", "soundNew in 2.10")
	b.fits()
	b.open(s.home + "?page=compare&across=language&by=aspect")
	b.click(".standouts .figure")
	b.shows("#found h2", "120 reviews")
	b.shows(".filters .chip bdi", "German")
}
