package infer

import (
	"math"
	"testing"

	"opine/internal/text"
	"opine/schemas"
)

func TestAnOverallOpinionBeatsATripletOnlyIfTwiceAsSure(t *testing.T) {
	opinion := text.Span{Start: 0, End: 4}
	triplet := candidate{aspect: text.Span{Start: 5, End: 9}, phrase: opinion, confidence: 0.4}
	for confidence, wins := range map[float64]bool{0.7: false, 0.9: true} {
		kept := decoder{}.findings([]*window{{found: []candidate{{phrase: opinion, confidence: confidence}, triplet}}})
		if len(kept) != 1 || kept[0].hasAspect() == wins {
			t.Errorf("at %v: kept %+v", confidence, kept)
		}
	}
}

func TestRivalBoundariesAddUpToOneFinding(t *testing.T) {
	complaint := func(start, end int, confidence float64, category string) candidate {
		phrase := text.Span{Start: start, End: end}
		return candidate{phrase: phrase, sentiment: schemas.Negative, category: category, confidence: confidence}
	}
	praise := candidate{phrase: text.Span{End: 4}, sentiment: schemas.Positive, confidence: 0.1}
	first := []candidate{complaint(0, 10, 0.3, "waiting"), complaint(0, 14, 0.25, "delivery"), praise}
	// The second window finds one of those again, which must not count twice.
	second := []candidate{first[1], complaint(0, 16, 0.25, "delivery"), complaint(20, 30, 0.25, "price")}
	got := decoder{threshold: 0.3, pooling: &pooling{Slope: 1}}.findings([]*window{{found: first}, {found: second}})
	if len(got) != 1 || got[0].phrase.End != 14 || got[0].category != "delivery" ||
		math.Abs(got[0].confidence-0.8/1.8) > 1e-9 {
		t.Errorf("got %+v", got)
	}
}
