package e2e

import (
	"fmt"
	"testing"

	"opine/internal/insight/insighttest"
)

func TestAReaderKeepsTheirPlaceThroughRefreshesPagingAndBack(t *testing.T) {
	t.Parallel()
	s, b := newSite(t), newBrowser(t)
	var reviews []insighttest.Review
	for i := range 60 {
		reviews = append(reviews, insighttest.Review{
			Says: fmt.Sprintf("Bad zip. Good part%02d.", i), Stars: 3, Day: fmt.Sprintf("2026-05-%02d", 1+i/2),
		})
	}
	s.store(t, reviews...)
	b.resize(1300, 600)

	// The list shifts under the focus, which stays with its row.
	b.open(s.home + "?page=overview&by=aspect&limit=100")
	const link = "#subjects tbody th a[href$=part40]"
	b.press(link, "")
	s.store(t, times(70, insighttest.Review{Says: "Bad hood.", Stars: 1, Day: "2026-05-30"})...)
	b.shows("#subjects tbody tr:first-child th", "hood")
	b.until("document.activeElement === " + element(link))

	// Back returns to the same height and the same link.
	height := b.eval("scrollY")
	if height == "0" {
		t.Fatal("the link is in view without scrolling")
	}
	b.keys("\r")
	b.shows("h1", "part40")
	b.until(`scrollY === 0 && document.activeElement.matches("h1")`)
	b.eval("history.back()")
	b.until("scrollY === " + height + " && document.activeElement === " + element(link))

	// The next page of a list starts at the list, not at the top of the page.
	b.open(s.home + "?page=subject&by=aspect&subject=zip")
	b.press(".paging a", "")
	height = b.eval("scrollY")
	b.keys("\r")
	b.shows(".paging span", "21 to 40 of 60")
	b.until(`scrollY > 0 && document.activeElement.matches("#found h2") &&
		Math.abs(` + element("#found") + ".getBoundingClientRect().top) < 50")
	b.eval("history.back()")
	b.until("scrollY === " + height + ` && document.activeElement.innerText === "Older"`)

	// A control that goes does not leave the focus on the body.
	b.open(s.home + "?page=reviews&stars=1")
	b.enter(".chips > a", "")
	b.until(`document.activeElement.matches("h1")`)
}
