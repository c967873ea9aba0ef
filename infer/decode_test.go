package infer

import (
	"testing"

	"opine/internal/text"
)

func TestAnOverallOpinionBeatsATripletOnlyIfTwiceAsSure(t *testing.T) {
	opinion := text.Span{Start: 0, End: 4}
	triplet := candidate{aspect: text.Span{Start: 5, End: 9}, opinion: opinion, confidence: 0.4}
	for confidence, wins := range map[float64]bool{0.7: false, 0.9: true} {
		kept := merge([]*window{{found: []candidate{{opinion: opinion, confidence: confidence}, triplet}}}, false)
		if len(kept) != 1 || kept[0].overall() != wins {
			t.Errorf("at %v: kept %+v", confidence, kept)
		}
	}
}
