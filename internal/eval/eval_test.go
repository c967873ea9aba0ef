package eval

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"opine/schemas"
)

func read(t *testing.T, content string) []schemas.Result {
	t.Helper()
	labelled, err := ReadLabels(t.Context(), "labels", strings.NewReader(content), "")
	if err != nil {
		t.Fatal(err)
	}
	return labelled
}

const (
	header = "sentence,aspect,opinion,sentiment\n"
	first  = "😍 Very nice screen but a weak hinge and short battery life"
	gold   = header + first + ",screen,Very nice,positive\n,hinge,weak,negative\n,battery life,short,negative\n" +
		"Good price,price,Good,positive\nIn May,,,\nYes,,,\nBroke at once,,Broke at once,negative\n"
	found = header + first +
		",screen,nice,positive\n,screen,Very,positive\n,hinge,weak,positive\n,battery life,short,neutral\n" +
		"Good price,price,Good,positive\nIn May,May,In,neutral\nYes,,,\nBroke at once,,Broke,negative\n"
)

func TestEachMeasureCountsItsOwnPartOfATriplet(t *testing.T) {
	s := Compare(read(t, gold), read(t, found))
	counts := func(m Match) [3]int { return [3]int{m.Labelled, m.Found, m.Right} }
	for name, c := range map[string][2][3]int{
		"triplets":                          {counts(s.Match), {4, 6, 1}},
		"overlap, matched once":             {counts(s.Overlap), {4, 6, 2}},
		"pairs":                             {counts(s.Pairs), {4, 6, 3}},
		"aspects":                           {counts(s.Aspects), {4, 5, 4}},
		"opinions":                          {counts(s.Opinions), {4, 6, 3}},
		"sentiment given the pair":          {counts(s.SentimentGivenPair), {3, 3, 1}},
		"aspect with sentiment":             {counts(s.AspectSentiment), {4, 5, 2}},
		"overall opinions":                  {counts(s.Overall), {1, 1, 0}},
		"overall opinions when overlapping": {counts(s.OverallOverlap), {1, 1, 1}},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: labelled, found and right are %v, want %v", name, c[0], c[1])
		}
	}
	got := []float64{
		s.Precision, s.Recall, s.F1, s.FalseAlarms, s.Errors.Boundary, s.Errors.SingleWordSentiment,
		s.Errors.MultiWordSentiment, s.Errors.Other,
	}
	want := []float64{100. / 6, 25, 20, 100. / 3, 200. / 6, 100. / 6, 100. / 6, 100. / 6}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestOverallOpinionsCountOnlyWhereTheLabelsMarkThem(t *testing.T) {
	unmarked := read(t, `{"text":"Broke at once","sentences":[{"start":0,"end":13,"triplets":[]}]}`)
	if s := Compare(unmarked, read(t, found)[4:]); s.Overall.Found != 0 {
		t.Errorf("got %+v", s.Overall)
	}
}

func TestCalibrationErrorIsTheGapBetweenConfidenceAndTruth(t *testing.T) {
	results := read(t, found)
	for _, r := range results {
		for i := range r.Sentences[0].Triplets {
			r.Sentences[0].Triplets[i].Confidence = 0.25
		}
	}
	results[2].Sentences[0].Triplets[0].Confidence = 0.9
	c := Compare(read(t, gold), results).Calibration
	if want := []Bin{{5, 0.25, 20}, {1, 0.9, 0}}; !cmp.Equal(c.Bins, want) || math.Abs(c.Error-(5*5+90)/6.) > 1e-9 {
		t.Errorf("got %v and %v", c.Bins, c.Error)
	}
}

func TestMistakesNameWhatWasMissedAndWhatWasExtra(t *testing.T) {
	m := mistakes(read(t, gold), read(t, found))
	if len(m) != 2 || len(m[0].Missed) != 3 || len(m[0].Extra) != 4 || m[1].Sentence != "In May" ||
		m[1].ID != "line 6" ||
		len(m[1].Missed) != 0 || m[1].Extra[0].Aspect.Text != "May" {
		t.Errorf("got %+v", m)
	}
}
