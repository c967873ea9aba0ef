package infer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"opine/internal/probe"
	"opine/internal/record"
	"opine/internal/testenv"
	"opine/schemas"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newScorer(t testing.TB, config Config) (*Scorer, *Bundle, error) {
	t.Helper()
	bundle, err := Builtin()
	testenv.Check(t, err)
	s, err := New(config, bundle)
	if err == nil {
		t.Cleanup(func() { testenv.Check(t, s.Close()) })
	}
	return s, bundle, err
}

// scorerOn returns a scorer that follows any plan, on the CPU.
func scorerOn(t testing.TB, makePlan func(sizes) plan) *Scorer {
	t.Helper()
	return scorerWith(t, Config{}, makePlan)
}

func scorerWith(t testing.TB, config Config, makePlan func(sizes) plan) *Scorer {
	t.Helper()
	config.Device = deviceCPU
	s, bundle, err := newScorer(t, config)
	testenv.Check(t, err)
	testenv.Check(t, s.engine.close())
	testenv.Check(t, bundle.unpacked(func(dir string) error {
		return s.load(dir, makePlan(bundle.manifest.Sizes), nil)
	}))
	return s
}

func score(t testing.TB, s *Scorer, reviews ...schemas.Review) []schemas.Result {
	t.Helper()
	results, err := s.Score(t.Context(), reviews...)
	testenv.Check(t, err)
	return results
}

// messyReviews joins sample reviews with what breaks offsets and sentence ends.
func messyReviews(t testing.TB, rng *rand.Rand, n int) []schemas.Review {
	sample := testenv.SampleReviews(t)
	noise := []string{
		" ", "  ", "\n", "", " 😍 ", " İİ ", "<br />", " &amp; ", "\x00", "\xff", " e\u0301 ", "\u200b", " 屏幕 ",
		" [SEP] ", "’",
	}
	reviews := make([]schemas.Review, n)
	for i := range reviews {
		var text strings.Builder
		for range rng.IntN(9) {
			text.WriteString(noise[rng.IntN(len(noise))] + sample[rng.IntN(len(sample))].Text)
		}
		reviews[i] = schemas.Review{ID: fmt.Sprint(i), Title: sample[rng.IntN(len(sample))].Title, Text: text.String()}
		if rng.IntN(4) == 0 { // One long sentence, which needs windows.
			reviews[i].Text = strings.NewReplacer(".", " and", "!", "", "\n", " ").Replace(reviews[i].Text)
		}
	}
	return reviews
}

func checkOffsets(t *testing.T, result schemas.Result) (terms int) {
	t.Helper()
	text, previous := []rune(result.Text), 0
	for _, s := range result.Sentences {
		if s.Start < previous || s.End <= s.Start || s.End > len(text) {
			t.Fatalf("sentence %d:%d is out of place in %q", s.Start, s.End, result.Text)
		}
		previous = s.End
		var spans []schemas.Span
		for _, triplet := range s.Triplets {
			spans = append(spans, triplet.Aspect.Span, triplet.Opinion)
		}
		for _, overall := range s.Overall {
			spans = append(spans, overall.Opinion)
		}
		for _, span := range spans {
			if span.Start < s.Start || span.End > s.End || span.Text == "" ||
				string(text[span.Start:span.End]) != span.Text {
				t.Fatalf("%+v does not slice its term from sentence %d:%d of %q", span, s.Start, s.End, result.Text)
			}
		}
		terms += len(spans)
	}
	return terms
}

func checkAloneAndInAnyBatch(t *testing.T, rng *rand.Rand, reviews []schemas.Review) {
	s := scorerOn(t, cpuPlan)
	alone, terms := map[string]schemas.Result{}, 0
	for _, review := range reviews {
		alone[review.ID] = score(t, s, review)[0]
		terms += checkOffsets(t, alone[review.ID])
	}
	if terms < len(reviews) {
		t.Fatalf("only %d terms in %d reviews", terms, len(reviews))
	}
	for _, size := range []int{len(reviews), 2 + rng.IntN(30)} {
		rng.Shuffle(len(reviews), func(i, j int) { reviews[i], reviews[j] = reviews[j], reviews[i] })
		for mates := range slices.Chunk(reviews, size) {
			for i, result := range score(t, s, mates...) {
				if diff := cmp.Diff(alone[mates[i].ID], result); diff != "" {
					t.Fatalf("among %d (-alone +batched):\n%s", size, diff)
				}
			}
		}
	}
}

func TestResultsAreTheSameAloneAndInAnyBatch(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 7))
	checkAloneAndInAnyBatch(t, rng, messyReviews(t, rng, 80))
}

func TestRealReviewsAreTheSameAloneAndInAnyBatch(t *testing.T) {
	checkAloneAndInAnyBatch(t, rand.New(rand.NewPCG(5, 9)), testenv.RealReviews(t, 120))
}

func TestTrickyTextGivesTheExpectedTriplets(t *testing.T) {
	type said struct{ Aspect, Sentiment string }
	type trickyCase struct {
		ID, Text string
		Expect   []said
	}
	s := scorerOn(t, cpuPlan)
	for _, c := range testenv.JSONLines[trickyCase](t, "testdata/cases.jsonl") {
		result := score(t, s, schemas.Review{Text: c.Text})[0]
		checkOffsets(t, result)
		got := []said{}
		for _, sentence := range result.Sentences {
			for _, triplet := range sentence.Triplets {
				got = append(got, said{triplet.Aspect.Text, string(triplet.Sentiment)})
			}
		}
		if diff := cmp.Diff(c.Expect, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.ID, diff)
		}
	}
}

func TestATripletIsFoundOnceAnywhereInALongSentence(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	for before := 0; before <= 24; before++ {
		text := strings.Repeat("we went there on a monday and ", before) + "the waiter was rude" +
			strings.Repeat(" and then it was tuesday", 24-before)
		result := score(t, s, schemas.Review{Text: text})[0]
		// The model takes the repeated days for a complaint about waiting, which is not what this tests.
		got := slices.DeleteFunc(answers(result), func(said string) bool { return !strings.Contains(said, "rude") })
		if len(result.Sentences) != 1 || !slices.Equal(got, []string{"waiter: rude (negative)"}) {
			t.Errorf("after %d words: %q in %d sentences", 7*before, got, len(result.Sentences))
		}
	}
}

func TestStatusSaysWhatBecameOfAReview(t *testing.T) {
	results := score(t, scorerOn(t, cpuPlan),
		schemas.Review{Text: " \n<br>"},
		schemas.Review{Title: "Rude <b>staff</b>", Text: "We left."},
		schemas.Review{Text: strings.Repeat("a", record.MaxTextBytes+1)},
		schemas.Review{Text: strings.Repeat("a", record.MaxTextBytes)},
	)
	for i, want := range []schemas.Status{schemas.Empty, schemas.Scored, schemas.Failed, schemas.Scored} {
		if results[i].Status != want || (results[i].Reason != "") != (want == schemas.Failed) {
			t.Errorf("review %d is %s (%q), want %s", i, results[i].Status, results[i].Reason, want)
		}
	}
	if titled := results[1]; titled.Text != "Rude staff\nWe left." || len(titled.Sentences) != 2 {
		t.Errorf("a title and a body gave %q in %d sentences", titled.Text, len(titled.Sentences))
	}
}

func TestRunAnswersAQuietStreamAndStopsWithItsContext(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	ctx, cancel := context.WithCancel(t.Context())
	in, out, done := make(chan []schemas.Review), make(chan []schemas.Result), make(chan error)
	go func() { done <- s.Run(ctx, in, out) }()
	in <- []schemas.Review{{Text: "The soup was cold."}}
	if got := answers((<-out)[0]); !slices.Equal(got, []string{"soup: cold (negative)"}) {
		t.Errorf("got %q", got)
	}
	in <- []schemas.Review{{Text: "Nobody takes this result."}}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("Run returned %v", err)
	}
}

func TestRunStopsReceivingWhileResultsAreNotTaken(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	ctx, cancel := context.WithCancel(t.Context())
	in, done := make(chan []schemas.Review), make(chan error)
	go func() { done <- s.Run(ctx, in, make(chan []schemas.Result)) }()
	blank := []schemas.Review{{Text: strings.Repeat(" ", 10<<10)}}
	taken := 0
	for blocked := false; !blocked && taken < 1000; {
		select {
		case in <- blank:
			taken++
		case <-time.After(500 * time.Millisecond):
			blocked = true
		}
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("Run returned %v", err)
	}
	if most := s.engine.plan.waiting/(10<<10) + 1; taken > most {
		t.Errorf("took %d reviews of 10 KiB, and has room for %d", taken, most)
	}
}

// The CUDA path, but for the provider: its graph, fixed shapes, padded rows and warm-up.
func TestTheCUDAGraphAndShapesAgreeWithTheCPU(t *testing.T) {
	gpu := scorerOn(t, func(s sizes) plan {
		p := cudaPlan(s)
		p.tokens = 256 // A GPU's budget would take a CPU minutes.
		return p
	})
	reviews := testenv.SampleReviews(t)[:100]
	want, differing := score(t, scorerOn(t, cpuPlan), reviews...), 0
	for i, result := range score(t, gpu, reviews...) {
		if !slices.Equal(answers(result), answers(want[i])) {
			differing++
		}
	}
	if differing > 8 {
		t.Errorf("fp16 and int8 differ on %d of %d reviews", differing, len(reviews))
	}
}

func TestAutoSaysOnceWhyNotCUDAAndCUDANeverFallsBack(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	auto, _, err := newScorer(t, Config{Logger: zap.New(core)})
	testenv.Check(t, err)
	score(t, auto, schemas.Review{Text: "Nice case."})
	_, _, cudaErr := newScorer(t, Config{Device: "cuda"})
	if auto.Device() == "cpu" {
		if logs.Len() != 1 || logs.All()[0].ContextMap()["error"] == "" || cudaErr == nil {
			t.Errorf("without CUDA, auto logged %v and cuda returned %v", logs.All(), cudaErr)
		}
	} else if logs.Len() != 0 || cudaErr != nil {
		t.Errorf("with CUDA, auto logged %v and cuda returned %v", logs.All(), cudaErr)
	}
	for _, device := range []Device{"cuda:999", "gpu", "cuda:", "cuda:-1"} {
		if _, _, err := newScorer(t, Config{Device: device}); err == nil ||
			!strings.Contains(err.Error(), string(device)) {
			t.Errorf("device %s: %v", device, err)
		}
	}
}

func TestPlaybackGivesTheModelsResultsInAnyBatchAndMakesNoneUp(t *testing.T) {
	s, reviews := scorerOn(t, cpuPlan), testenv.SampleReviews(t)[:40]
	inside := Probe(probe.Key{}, s, nil)
	testenv.Check(t, inside.Record(t.Context(), reviews))
	reviews = slices.Concat(reviews[20:], reviews[:30], []schemas.Review{{Text: "Nobody recorded this."}})
	want := score(t, s, reviews...)
	stop := inside.Playback()
	got := score(t, s, reviews...)
	if diff := cmp.Diff(want[:50], got[:50]); diff != "" || got[50].Status != schemas.Failed {
		t.Errorf("the new review is %s (-model +playback):\n%s", got[50].Status, diff)
	}
	if stop(); score(t, s, reviews[50])[0].Status != schemas.Scored {
		t.Error("the model did not come back")
	}
}
