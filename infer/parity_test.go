package infer

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
	"opine/internal/text"
	"opine/schemas"
)

// `make model` writes testdata/parity.jsonl with Python's answers.
func TestGoAndPythonAgreeOnTrickySentences(t *testing.T) {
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
	s := scorerOn(t, cpuPlan)
	threshold, compared := s.encoder.manifest.Threshold, 0
	for _, python := range testenv.JSONLines[line](t, "testdata/parity.jsonl") {
		got := line{Text: python.Text, Words: []string{}, Windows: []tokens{}, Candidates: python.Candidates}
		for _, word := range text.Words(python.Text) {
			got.Words = append(got.Words, python.Text[word.Start:word.End])
		}
		windows, err := s.encoder.windows(python.Text)
		testenv.Check(t, err)
		for _, w := range windows {
			got.Windows = append(got.Windows, tokens{w.tokens, w.wordTokens})
			testenv.Check(t, s.session.run([]*window{w}, s.session.plan.shape([]*window{w}), s.decoder))
		}
		if diff := cmp.Diff(python, got); diff != "" {
			t.Errorf("(-Python +Go):\n%s", diff)
		}

		// CPUs round differently, so only a triplet at the very threshold may be on one side alone.
		const tolerance = 0.1
		points := codePoints{text: python.Text}
		confidences := map[found][2]float64{}
		note := func(f found, side int) {
			key := found{f.Aspect, f.Opinion, f.Sentiment, f.Kind, f.Category, 0}
			both, seen := confidences[key]
			if !seen {
				both = [2]float64{threshold, threshold}
			}
			both[side] = max(f.Confidence, threshold)
			confidences[key] = both
		}
		for _, f := range python.Candidates {
			note(f, 0)
		}
		for _, c := range s.decoder.findings(windows) {
			span := func(s text.Span) [2]int { return [2]int{points.before(s.Start), points.before(s.End)} }
			note(found{span(c.aspect), span(c.phrase), c.sentiment, c.kind, c.category, c.confidence}, 1)
			compared++
		}
		for key, both := range confidences {
			if math.Abs(both[0]-both[1]) > tolerance {
				t.Errorf("%q: %+v has %.2f in Python and %.2f in Go", python.Text, key, both[0], both[1])
			}
		}
	}
	if compared < 25 {
		t.Errorf("only %d triplets were compared", compared)
	}
}
