package infer

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
	"opine/schemas"
)

func TestASentenceThatWasJustScoredGivesTheSameWithoutTheModel(t *testing.T) {
	s, _, err := newScorer(t, Config{Device: "cpu", Remember: 1000})
	testenv.Check(t, err)
	reviews := messyReviews(t, rand.New(rand.NewPCG(4, 4)), 8)
	first := score(t, s, reviews...)
	if diff := cmp.Diff(first, score(t, s, reviews...)); diff != "" {
		t.Errorf("(-scored +remembered):\n%s", diff)
	}

	score(t, s, schemas.Review{Text: "The zip is awful."})
	edited, before := schemas.Review{Text: "Café was lovely. The zip is awful."}, s.Stats().Sentences
	got := score(t, s, edited)
	if ran := s.Stats().Sentences - before; ran != 1 {
		t.Errorf("the model ran on %d sentences of the edited review, want only the new one", ran)
	}
	s.encoder.recent = nil
	if diff := cmp.Diff(score(t, s, edited), got); diff != "" {
		t.Errorf("the edited review (-scored +remembered):\n%s", diff)
	}
}
