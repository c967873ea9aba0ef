package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"opine/internal/insight/insighttest"
)

func times(n int, review insighttest.Review) []insighttest.Review {
	return slices.Repeat([]insighttest.Review{review}, n)
}

// asks waits until the address has these values of a parameter, joined by commas.
func (b browser) asks(name, values string) {
	b.t.Helper()
	b.until(fmt.Sprintf("new URLSearchParams(location.search).getAll(%q).join() === %q", name, values))
}

func TestFiltersApplyWhatWasEnteredAndNothingElse(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.store(t, slices.Concat(
		times(
			3,
			insighttest.Review{
				Says:       "Bad zip. It came. That was on Tuésday.",
				Product:    "Blue  Coat",
				Stars:      1,
				Day:        "2026-06-12",
				Attributes: map[string]string{"size": "S", "colour": "navy"},
			},
		),
		times(5, insighttest.Review{Says: "Good hood.", Product: "Blue Coat XL", Stars: 5, Day: "2026-05-20",
			Attributes: map[string]string{"size": "XL", "colour": "sky"}}),
	)...)
	t.Run("Chromium", func(t *testing.T) { useTheFilters(newBrowser(t), s.home) })
	t.Run("Firefox", func(t *testing.T) { useTheFilters(newFirefox(t), s.home) })
}

func useTheFilters(b browser, home string) {
	// A date is typed over another, across a poll.
	b.open(home + "?page=reviews&from=2026-05-01&to=2026-12-31")
	b.press("[aria-label=From]", "0")
	b.eval(`dispatchEvent(new PopStateEvent("popstate"))`) // It draws the page again, as a poll does.
	b.keys("612")
	b.keys("20")
	b.awaitPoll()
	b.keys("26\r")
	b.asks("from", "2026-06-12")
	b.shows("#found h2", "3 reviews")
	b.click(".chips > a")
	b.shows("#found h2", "8 reviews")

	// Two values of one attribute mean either, and two attributes both.
	b.enter("[aria-label=Attribute]", "size=S")
	b.shows("#found h2", "3 reviews")
	b.enter("[aria-label=Attribute]", "size=XL")
	b.shows("#found h2", "8 reviews")
	b.enter("[aria-label=Attribute]", "colour=sky")
	b.shows("#found h2", "5 reviews")
	b.click(".chips > a")

	// A search shows its word, also where the sentiment is in another sentence.
	b.open(home + "?page=reviews&sentiment=negative&q=tues*")
	b.shows(".review:first-child summary :is(mark, .searched)", "Bad", "Tuésday")
	b.open(home + "?page=reviews&holding=sentence_without_triplet&language=en")
	b.shows("#found h2", "6 sentences with no aspect, in 3 reviews")
	b.shows(".review:first-child .bare", "It came.", "That was on Tuésday.")
	b.open(home + "?page=reviews&language=de")
	b.until(element(".selection") + `.innerText.includes("No review has the language")`)
	b.open(home + "?page=reviews")

	// Arrow keys move through a menu, and only Enter or leaving chooses.
	b.press("[aria-label=Confidence]", kb.ArrowDown+kb.ArrowDown)
	b.awaitPoll()
	b.asks("confidence", "")
	b.keys(kb.Enter)
	b.asks("confidence", "0.7")
	b.keys(kb.ArrowDown + kb.Escape + kb.ArrowUp + kb.Tab)
	b.asks("confidence", "0.6")

	// A name is typed as it is shown, and left by Tab.
	b.press("[aria-label=Product]", "blue coat"+kb.Tab)
	b.asks("product", "Blue  Coat")
	b.shows("#found h2", "3 reviews")
	b.until(`document.activeElement.ariaLabel === "Source" && !` + element("[aria-label=Product]") + ".value")
	b.enter("[aria-label=Product]", "Red Coat")
	b.shows(".selection", "No review has the product “Red Coat”.")

	// A phone folds the controls away, but shows what they hold.
	b.click(`[aria-label="1 star"]`)
	b.asPhone()
	b.until(element(".folded .chip") + ".checkVisibility()")
	b.shows(".folded .chip bdi", "1", "60% sure or more")
	b.click(".menu")
	b.click("nav [href*='page=stars']")
	b.shows("h1 > bdi", "What costs stars")
	b.fits()
}
