package e2e

import (
	"testing"

	"opine/internal/corrections"
	"opine/internal/insight/events"
	"opine/internal/record"
	"opine/internal/testenv"
	"opine/schemas"
)

// makeReleasedEdits adds to a release's sample an import that replaces a review, a correction and an event.
func (s setup) makeReleasedEdits(t *testing.T) {
	s.run(t, "publish", writeFile(t, `{"id": "edited", "text": "The staff was awful."}`))
	s.run(t, "run", "--until-idle")
	review, err := corrections.Open(t.Context(), s.db, record.ReviewKey{Topic: "reviews", ID: "full"})
	testenv.Check(t, err)
	for _, sentence := range review.Sentences {
		for _, finding := range sentence.Findings {
			finding.Sentiment = schemas.Neutral
			_, err := corrections.Correct(t.Context(), s.db, corrections.Correction{
				Topic: review.Topic, ID: review.ID, Sentence: sentence.Hash, Action: "change", Finding: finding,
			}, "")
			testenv.Check(t, err)
		}
	}
	_, err = events.Add(t.Context(), s.db, events.Marking{Name: "New menu", Day: "2026-03-01"}, "")
	testenv.Check(t, err)
}

// expectReleasedEdits checks what makeReleasedEdits stored, and that its import can still be undone.
func (s setup) expectReleasedEdits(t *testing.T) {
	const findings = "SELECT aspect, phrase, sentiment FROM findings"
	s.expect(t, findings, "soup|awful|neutral", "staff|awful|negative")
	marked, err := events.List(t.Context(), s.db, nil)
	if err != nil || len(marked) != 1 || marked[0].Name != "New menu" {
		t.Errorf("the events are %+v: %v", marked, err)
	}
	s.run(t, "imports", "undo", s.imports(t)[0].ID)
	s.run(t, "run", "--until-idle")
	s.expect(t, findings, "soup|awful|neutral", "staff|lovely|positive")
}
