package infer

import (
	"testing"

	"opine/internal/text"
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
