package e2e

import (
	"slices"
	"strings"
	"testing"

	"opine/internal/insight/insighttest"
)

func TestAnEditorExcludesSuspectReviewsAndHandlesUrgentOnes(t *testing.T) {
	t.Parallel()
	s, b := newSite(t), newBrowser(t)
	s.store(t, slices.Concat(insighttest.Ordinary("fan", 60), insighttest.Campaign("fan", "2026-02-03", 40),
		[]insighttest.Review{
			{
				Product: "fan", Day: "2026-02-01", Stars: 1, Says: "Bad. My lawyer will write.", Reply: "no",
				Link: "https://example.com/1",
			},
			{
				Product: "fan", Day: "2026-02-01", Stars: 5, Says: "Bad. I want a refund.", Reply: "no", Votes: 11,
				Link: "javascript:alert(1)",
			},
		})...)

	// The dashboard's own upkeep finds them.
	b.open(s.home + "?page=stars")
	b.until(element("#sway") + `?.innerText.startsWith("40 of these 162 reviews are suspect. ` +
		`They move the mean from 3.00 to 3.49 stars")`)
	digest := s.run(t, "digest", "--from", "2026-01-01", "--to", "2026-03-01", "--format", "markdown").stdout.String()
	if strings.Contains(digest, "Good loan") || !strings.Contains(digest, "40 of these 162 reviews are suspect") {
		t.Errorf("the digest quotes suspect reviews, or does not mention them:\n%s", digest)
	}
	b.click(`#sway a[href*="page=suspects"]`)
	b.shows(".suspect h3", "A rare shared quirk")
	b.click(".suspect .ways button")
	b.shows(".suspect .badge", "Excluded")
	b.until("!" + element("#sway"))
	s.expect(t, "SELECT count() FROM reviews", "122")
	b.click(".outcome button")
	b.until(element("#sway"))
	b.asPhone()
	b.fits()

	b.open(s.home + "?page=answers")
	b.shows(".urgent > li:first-child .why b", "Legal threat")
	b.shows(`.urgent a[target="_blank"]`, "Open the review ↗")
	b.fits()
	b.click(".urgent > li:first-child .why button")
	b.shows(".urgent > li:first-child .why b", "Money")
	b.click(".urgent > li:first-child .exclude")
	b.shows("#unanswered h2", "120 to answer")
}
