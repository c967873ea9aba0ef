package bench

import (
	"slices"
	"strings"
	"testing"

	"opine/schemas"
)

func TestADeviceFailsOnDisagreementOnF1AndOnFallbacks(t *testing.T) {
	result := func(sentiment schemas.Sentiment, confidence float64) schemas.Result {
		return schemas.Result{
			Status: schemas.Scored,
			Sentences: []schemas.Sentence{
				{Triplets: []schemas.Triplet{
					{Opinion: schemas.Span{End: 4}, Sentiment: sentiment, Confidence: confidence},
				}},
			},
		}
	}
	cpu := slices.Repeat([]schemas.Result{result(schemas.Positive, 0.9)}, 25)
	device := slices.Repeat([]schemas.Result{result(schemas.Positive, 0.8)}, 25)
	device[0] = result(schemas.Negative, 0.9)
	// Neither a longer phrase nor a finding at the threshold is a difference.
	device[2] = result(schemas.Positive, 0.9)
	device[2].Sentences[0].Triplets[0].Opinion.End = 9
	cpu[3], device[3] = result(schemas.Positive, 0.55), result(schemas.Negative, 0.55)
	good := DeviceReport{
		F1:    new(66.0),
		CPUF1: new(66.5),
		Nodes: map[string]map[string]int{"CUDAExecutionProvider": {"MemcpyFromHost": 1}},
	}
	good.compare(device, cpu, 0.5)
	good.judge()
	if good.Agreement != 96 || len(good.Problems) > 0 {
		t.Errorf("at the limits: %+v", good)
	}

	device[1] = schemas.Result{Status: schemas.Failed}
	bad := DeviceReport{
		F1: new(65.9), CPUF1: new(66.5), Nodes: map[string]map[string]int{"CUDAExecutionProvider": {toHost: 2}},
	}
	bad.compare(device, cpu, 0.5)
	bad.judge()
	for _, want := range []string{"92.0% of sentences", "F1 is 65.90", "2 tensors"} {
		if !strings.Contains(strings.Join(bad.Problems, "\n"), want) {
			t.Errorf("%q does not say %q", bad.Problems, want)
		}
	}
}
