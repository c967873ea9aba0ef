package infer

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
	"opine/internal/text"
	"opine/schemas"
)

// `make model` writes testdata/parity.jsonl with Python's answers.
func TestGoAndPythonAgreeOnTrickySentences(t *testing.T) {
	checkParity(t, scorerOn(t, cpuPlan), "testdata/parity.jsonl")
}

func checkParity(t *testing.T, s *Scorer, file string) {
	type found struct {
		Aspect, Opinion [2]int
		Sentiment       schemas.Sentiment
		Kind            schemas.Kind
		Category        string
		Confidence      float64
	}
	type tokens struct {
		IDs   []uint32 `json:"token_ids"`
		Words []int32  `json:"word_tokens"`
	}
	type line struct {
		Text       string
		Words      []string
		Windows    []tokens
		Candidates []found
	}
	threshold, compared, identical := s.encoder.manifest.Threshold, 0, 0
	for _, python := range testenv.JSONLines[line](t, file) {
		got := line{Text: python.Text, Words: []string{}, Windows: []tokens{}, Candidates: python.Candidates}
		for _, word := range text.Words(python.Text) {
			got.Words = append(got.Words, python.Text[word.Start:word.End])
		}
		windows, err := s.encoder.windows(python.Text)
		testenv.Check(t, err)
		for _, w := range windows {
			got.Windows = append(got.Windows, tokens{w.tokens, w.wordTokens})
			testenv.Check(t, s.engine.run([]*window{w}, s.engine.plan.shape([]*window{w}), s.decoder))
		}
		if diff := cmp.Diff(python, got); diff != "" {
			t.Errorf("(-Python +Go):\n%s", diff)
		}

		points := codePoints{text: python.Text}
		span := func(s text.Span) [2]int { return [2]int{points.before(s.Start), points.before(s.End)} }
		var ours []found
		for _, c := range s.decoder.findings(windows) {
			ours = append(ours, found{span(c.aspect), span(c.phrase), c.sentiment, c.kind, c.category, c.confidence})
		}
		// CPUs round differently. So a finding near the threshold may be on one side alone,
		// and of two boundaries that nearly tie, each side may keep another.
		const tolerance = 0.1
		for _, sides := range [][2][]found{{ours, python.Candidates}, {python.Candidates, ours}} {
			for _, f := range sides[0] {
				if f.Confidence < threshold+tolerance {
					continue
				}
				compared++
				alike := func(other found) bool {
					return other.Sentiment == f.Sentiment && math.Abs(other.Confidence-f.Confidence) <= tolerance &&
						other.Opinion[0] < f.Opinion[1] && f.Opinion[0] < other.Opinion[1]
				}
				if !slices.ContainsFunc(sides[1], alike) {
					t.Errorf("%q: Go has %+v, and Python %+v", python.Text, ours, python.Candidates)
				}
				if slices.ContainsFunc(sides[1], func(other found) bool {
					other.Confidence = f.Confidence
					return other == f
				}) {
					identical++
				}
			}
		}
	}
	if compared < 50 || identical < compared*85/100 {
		t.Errorf("of %d findings, %d have the same spans, kind and category on both sides", compared, identical)
	}
}
