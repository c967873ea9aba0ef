package infer

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/session"
	"opine/internal/testenv"
	"opine/schemas"
)

// watched is a session that shows each batch to see first, which can fail it in place of the device.
type watched struct {
	session.Session
	see func(session.Session, *session.Batch) error
}

func (w watched) Run(b *session.Batch) error {
	if err := w.see(w.Session, b); err != nil {
		return err
	}
	return w.Session.Run(b)
}

func watch(s *Scorer, see func(session.Session, *session.Batch) error) {
	s.engine.workers.Wrap(func(inner session.Session) session.Session { return watched{inner, see} })
}

// sabotage lets fault see the shape of each call, and fail it in place of the device.
func sabotage(s *Scorer, fault func(rows, tokens int64) error) {
	watch(s, func(_ session.Session, b *session.Batch) error { return fault(int64(b.Rows), int64(b.Tokens)) })
}

func TestOnlyTheReviewThatFailsInTheModelIsBlamed(t *testing.T) {
	// This word gets a token that the graph has no embedding for, so ONNX Runtime itself fails.
	files := builtinFiles(t)
	reseal(
		files,
		tokenizerFile,
		`"added_tokens":[]`,
		`"added_tokens":[{"id":99999,"content":"qqzzqq","single_word":false,"lstrip":false,"rstrip":false,"normalized":false,"special":false}]`,
	)
	s, err := load(t, files)
	testenv.Check(t, err)
	reviews := slices.Repeat([]schemas.Review{{Text: "The soup was cold."}}, 40)
	want := score(t, s, reviews...)
	reviews[17].Text = "The bread was fresh. The qqzzqq was cold."
	got := score(t, s, reviews...)
	if bad := got[17]; bad.Status != schemas.Failed || !strings.Contains(bad.Reason, "Gather") || bad.Text != "" ||
		len(bad.Sentences) > 0 {
		t.Errorf("the bad review gave %+v", bad)
	}
	if diff := cmp.Diff(slices.Delete(want, 17, 18), slices.Delete(got, 17, 18)); diff != "" {
		t.Errorf("its batch mates (-want +got):\n%s", diff)
	}
}

func TestABrokenDeviceBlamesNoReview(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	sabotage(s, func(_, _ int64) error { return errors.New("CUDA failure 700: an illegal memory access") })
	results, err := s.Score(t.Context(), testenv.SampleReviews(t)...)
	if err == nil || !strings.Contains(err.Error(), "is broken") || results != nil {
		t.Errorf("got %d results and %v", len(results), err)
	}
}

func TestAPassingFailureBlamesNoReview(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	var failed atomic.Bool
	sabotage(s, func(_, _ int64) error {
		if !failed.Swap(true) {
			return errors.New("once")
		}
		return nil
	})
	if got := answers(score(t, s, schemas.Review{Text: "The soup was cold."})[0]); !slices.Equal(got,
		[]string{"soup: cold (negative)"}) {
		t.Errorf("got %q", got)
	}
}

func TestRunningOutOfMemoryLowersTheBudget(t *testing.T) {
	const fits = 100
	reviews := testenv.SampleReviews(t)
	for name, makePlan := range map[string]func(sizes) plan{"cpu": cpuPlan, "few shapes": func(s sizes) plan {
		p := cpuPlan(s)
		p.fewShapes, p.lengths = true, []int{16, 32, s.MaxTokens}
		return p
	}} {
		s := scorerOn(t, makePlan)
		want := score(t, s, reviews...)
		var refused atomic.Int64
		sabotage(s, func(rows, tokens int64) error {
			if rows > 1 && rows*tokens > fits {
				refused.Add(1)
				return errors.New(
					"BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 1")
			}
			return nil
		})
		if diff := cmp.Diff(want, score(t, s, reviews...)); diff != "" || s.Stats().Budget >= 2*fits ||
			refused.Load() > 20 {
			t.Errorf("%s: the budget is %d after %d refusals (-want +got):\n%s",
				name, s.Stats().Budget, refused.Load(), diff)
		}
		sabotage(s, func(_, _ int64) error { return errors.New("CUDA failure 2: out of memory") })
		if _, err := s.Score(t.Context(), reviews...); err == nil ||
			!strings.Contains(err.Error(), "no memory for a single sentence") {
			t.Errorf("%s: without any memory: %v", name, err)
		}
	}
}

// hoarder stands for a session on CUDA, which keeps its memory: once it has run out, nothing fits any more.
type hoarder struct {
	cells int
	full  bool
}

func (h *hoarder) Run(b *session.Batch) error {
	if h.full = h.full || b.Rows*b.Side*b.Side > h.cells; h.full {
		return errors.New("Available memory of 0 is smaller than requested bytes")
	}
	return nil
}

func (*hoarder) Close() error { return nil }

func TestTheStartHalvesBatchesOnlyUntilTheyFit(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	testenv.Check(t, s.engine.close())
	m := s.encoder.manifest
	whole := cudaPlan(m.Sizes)
	fit := func(cells int) error {
		return s.fit(whole, func(p plan) (*engine, error) {
			return newEngine(session.Start([]session.Session{&hoarder{cells: cells}}, time.Minute), m, p, nil), nil
		})
	}
	if err := fit(1); err == nil || !strings.Contains(err.Error(), "no memory for a single sentence") {
		t.Errorf("without any memory: %v", err)
	}
	testenv.Check(t, fit(whole.cells/3))
	if budget := int(s.Stats().Budget); budget < whole.tokens/5 || budget > whole.tokens/4 {
		t.Errorf("with a third of the memory, the budget fell from %d to %d, want a quarter", whole.tokens, budget)
	}
}

func TestAHungCallEndsTheRun(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	testenv.Check(t, s.engine.close())
	s.engine.workers = session.Start([]session.Session{watched{}}, 50*time.Millisecond)
	sabotage(s, func(_, _ int64) error {
		<-t.Context().Done()
		return t.Context().Err()
	})
	if _, err := s.Score(t.Context(), schemas.Review{Text: "The soup was cold."}); !errors.Is(err, session.ErrHung) {
		t.Errorf("got %v", err)
	}
}

// `make soak` asks for 100,000 batches.
func TestNativeMemoryStaysFlat(t *testing.T) {
	batches, err := strconv.Atoi(os.Getenv("SOAK_BATCHES"))
	if err != nil {
		batches = 4000
	}
	s := scorerOn(t, cpuPlan)
	words := strings.Fields("the soup was cold and the staff were rude")
	resident := func(batches int) int {
		for i := range batches {
			score(t, s, schemas.Review{Text: strings.Join(words[:1+i%len(words)], " ")})
		}
		debug.FreeOSMemory()
		if runtime.GOOS != "linux" {
			t.Skip("it reads /proc")
		}
		return testenv.Resident(t, os.Getpid(), "VmRSS")
	}
	before := resident(500)
	after := resident(batches)
	if t.Logf("%.1f MB before %d batches, and %.1f MB after",
		float64(before)/1e6, batches, float64(after)/1e6); after > before+4e6 {
		t.Error("that is over 4 MB more")
	}
}
