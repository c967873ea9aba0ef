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
				{Triplets: []schemas.Triplet{{Sentiment: sentiment, Confidence: confidence}}},
			},
		}
	}
	cpu := slices.Repeat([]schemas.Result{result(schemas.Positive, 0.9)}, 25)
	device := slices.Repeat([]schemas.Result{result(schemas.Positive, 0.8)}, 25)
	device[0] = result(schemas.Negative, 0.9)
	good := DeviceReport{
		F1:    new(66.0),
		CPUF1: new(66.5),
		Nodes: map[string]map[string]int{"CUDAExecutionProvider": {"MemcpyFromHost": 1}},
	}
	good.compare(device, cpu)
	good.judge()
	if good.Agreement != 96 || len(good.Problems) > 0 {
		t.Errorf("at the limits: %+v", good)
	}

	device[1] = schemas.Result{Status: schemas.Failed}
	bad := DeviceReport{
		F1: new(65.9), CPUF1: new(66.5), Nodes: map[string]map[string]int{"CUDAExecutionProvider": {toHost: 2}},
	}
	bad.compare(device, cpu)
	bad.judge()
	for _, want := range []string{"92.0% of sentences", "F1 is 65.90", "2 tensors"} {
		if !strings.Contains(strings.Join(bad.Problems, "\n"), want) {
			t.Errorf("%q does not say %q", bad.Problems, want)
		}
	}
}
