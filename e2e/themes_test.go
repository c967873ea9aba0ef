package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

func TestEditingThemesLosesNothingAndChangesOnlyWhatWasMeant(t *testing.T) {
	t.Parallel()
	s, b := newSetup(t), newBrowser(t)
	s.run(t, "migrate")
	version := insighttest.Promote(t, s.db)
	said := func(n int, says string) []insighttest.Review {
		return slices.Repeat([]insighttest.Review{{Says: says, Day: "2026-01-05", Product: "Inn"}}, n)
	}
	insighttest.Store(
		t,
		s.db,
		version,
		slices.Concat(said(3, "Bad soup."), said(2, "Bad tea."), said(1, "No lift."))...)
	home := dashboardOf(t, s.start(t, "dashboard", "--listen", "0"))
	b.open(home + "?page=themes")
	b.shows("#themes .empty", "There are no themes yet. A starter set is the quickest way to begin.")
	names := func(want ...string) {
		t.Helper()
		testenv.Eventually(t, fmt.Sprint("the themes are ", want), func() bool {
			return b.eval(`"[" + [...document.querySelectorAll(".theme .name")].map((e) => e.value).join(" ") + "]"`) ==
				fmt.Sprint(want)
		})
	}
	keys := func(selector, typed string) {
		t.Helper()
		b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(typed))
	}

	// Each entry is typed while the one before it is being saved.
	keys(`[aria-label="New theme"]`, "Old\rSpare\rBed\r")
	names("Bed", "Spare", "Old")
	keys(`[aria-label=Bed] [aria-label="Add aspect"]`, "pillow\rsheet\rblanket\rmattr")
	b.shows("[aria-label=Bed] span.chip bdi", "pillow", "sheet", "blanket")
	keys(`[aria-label="Name of Bed"]`, kb.End+"ding\r")
	names("Bedding", "Spare", "Old")
	keys(`[aria-label=Bedding] [aria-label="Add aspect"]`, kb.End+"ess\r")
	b.shows("[aria-label=Bedding] span.chip bdi", "pillow", "sheet", "blanket", "mattress")

	keys(`[aria-label="Name of Bedding"]`, kb.End+"\b\b\b\b\b\b\bold\r")
	b.shows(".outcome .error bdi", `The themes cannot be used: there is already a theme called "Old".`)
	names("Bedding", "Spare", "Old")

	// The list shifts, and arrow keys are pressed, before a place is chosen.
	b.click(`[aria-label="Put tea in…"]`)
	s.run(t, "themes", "add", writeFile(t, "themes: {Food: [soup]}"))
	b.shows("#loose tbody th", "tea", "lift")
	b.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown + kb.ArrowUp + kb.ArrowDown + "\r"))
	b.shows("[aria-label=Food] span.chip bdi", "soup", "tea")

	// Undo leaves what someone else has added since.
	s.run(t, "themes", "add", writeFile(t, "themes: {Food: {phrases: [cold plate]}}"))
	b.click(".outcome button")
	b.shows("[aria-label=Food] span.chip bdi", "soup", "cold plate")

	keys(`[aria-label="Name of Spare"]`, kb.End+" one")
	b.click(`[aria-label="Delete Spare"]`)
	names("Bedding", "Old", "Food")
	var x, y float64
	_, err := fmt.Sscan(b.eval(`((box) => (box.x + 5) + " " + (box.y + 5))(`+
		`document.querySelector('[aria-label="Delete Bedding"]').getBoundingClientRect())`), &x, &y)
	testenv.Check(t, err)
	b.do(chromedp.MouseClickXY(x, y))
	names("Old", "Food")
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.click(`[aria-label="Bring back Bedding"]`)
	names("Bedding", "Old", "Food")
	s.expect(t, "SELECT count() FROM themes WHERE theme = 'Bedding'", "4")

	// A link by a former name leads to the theme, which has gained a category.
	b.click(`[aria-label="Put Rooms and facilities in…"]`)
	b.click(".options button")
	b.shows("[aria-label=Bedding] .members:nth-child(2) span.chip bdi", "Rooms and facilities")
	b.open(home + "?page=subject&by=theme&subject=Bed")
	b.shows("h1, #found h2", "Bedding", "1 review")
	b.open(home + "?page=subject&by=theme&subject=Spare")
	b.shows(".empty h2", "There is no such theme")

	b.open(home + "?page=overview")
	b.shows("#subjects tbody th, .no-categories", "Rooms and facilities")
	s.run(t, "themes", "set", writeFile(t, "themes: {}"))
	insighttest.Store(t, s.db, insighttest.Promote(t, s.db), said(1, "Bad soup.")...)
	b.open(home + "?page=overview")
	b.shows("#subjects tbody th, .no-categories code", "opine replay --model builtin --promote", "soup")
}
