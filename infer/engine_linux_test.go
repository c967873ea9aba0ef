package infer

import (
	"slices"
	"sync"
	"syscall"
	"testing"

	"opine/internal/session"
	"opine/internal/testenv"
)

// On a GPU, the first run of a shape on a thread, or in a session, builds a plan while reviews wait.
func TestAfterWarmUpNoThreadMeetsANewShape(t *testing.T) {
	const workers = 3
	s := scorerWith(t, Config{Workers: workers}, func(s sizes) plan {
		p := cudaPlan(s)
		// The threads are the same on any graph, and these shapes take a CPU little time.
		p.graph, p.tokens, p.lengths = "int8", 128, []int{16, 32, s.MaxTokens}
		return p
	})
	type meeting struct {
		thread  int
		session session.Session
		shape   shape
	}
	var mutex sync.Mutex
	met, threads, sessions := map[meeting]bool{}, map[int]bool{}, map[session.Session]bool{}
	watch(s, func(inner session.Session, b *session.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		met[meeting{syscall.Gettid(), inner, b.Shape}], threads[syscall.Gettid()], sessions[inner] = true, true, true
		return nil
	})
	_, err := s.warm()
	testenv.Check(t, err)
	shapes := 0
	for bucket := range s.engine.plan.lengths {
		shapes += len(s.engine.plan.shapes(bucket))
	}
	if len(met) != workers*shapes || len(threads) != workers || len(sessions) != workers {
		t.Fatalf("%d workers warmed %d shapes %d times, on %d threads and in %d sessions",
			workers, shapes, len(met), len(threads), len(sessions))
	}

	var callers sync.WaitGroup
	for reviews := range slices.Chunk(testenv.SampleReviews(t)[:60], 12) {
		callers.Go(func() {
			if _, err := s.Score(t.Context(), reviews...); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	testenv.Check(t, s.checkCanaries())
	if batches := s.Stats().Batches; len(met) != workers*shapes || batches < 10 {
		t.Errorf("%d batches met %d pairs of thread and shape that were not warmed", batches, len(met)-workers*shapes)
	}
}
