package infer

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"opine/internal/flow"
	"opine/schemas"
)

// reviewOverhead is what a review costs besides its text, so that empty ones are bounded too.
const reviewOverhead = 64

// reviewsPerCore is the least that is worth waking another core for.
const reviewsPerCore = 4

// job is one slice of reviews that was sent to Run.
type job struct {
	drafts  []draft
	windows []*window
	weight  int64
	left    atomic.Int64  // Windows that the model has yet to see.
	done    chan struct{} // Closed when none are left.
}

// outcome is what a job gave, and its weight.
type outcome struct {
	results []schemas.Result
	weight  int64
}

// Run scores each slice of reviews from in, and sends its results to out in the same order.
// Sentences of many slices share batches. While enough reviews are waiting it stops
// receiving, so memory is bounded.
//
// It closes out when it returns: with nil once in is closed and every result is sent, and
// otherwise when ctx ends or the device breaks or hangs.
func (s *Scorer) Run(ctx context.Context, in <-chan []schemas.Review, out chan<- []schemas.Result) error {
	defer close(out)
	group, ctx := errgroup.WithContext(ctx)
	room := semaphore.NewWeighted(int64(s.engine.plan.waiting))
	jobs, batches := make(chan *job), make(chan []waiter)
	inOrder := make(chan *job, s.engine.plan.waiting/reviewOverhead)
	outcomes := make(chan outcome, cap(inOrder))

	group.Go(func() error { return s.admit(ctx, in, room, jobs, inOrder) })
	group.Go(func() error { return newBuckets(s.engine.current, s.maxWait).run(ctx, jobs, batches) })
	for range s.runners {
		group.Go(func() error { return s.runBatches(batches) })
	}
	group.Go(func() error { return s.finish(ctx, inOrder, outcomes) })
	group.Go(func() error { return deliver(ctx, outcomes, room, out) })
	return group.Wait()
}

func (s *Scorer) admit(
	ctx context.Context, in <-chan []schemas.Review, room *semaphore.Weighted, jobs, inOrder chan<- *job,
) error {
	defer close(jobs)
	defer close(inOrder)
	for {
		var reviews []schemas.Review
		var open bool
		select {
		case reviews, open = <-in:
			if !open {
				return nil
			}
		case <-ctx.Done():
			return ctx.Err()
		}
		j := &job{weight: int64(min(weigh(reviews), s.engine.plan.waiting)), done: make(chan struct{})}
		if !room.TryAcquire(j.weight) {
			if err := errors.Join(flow.Send(ctx, jobs, nil), room.Acquire(ctx, j.weight)); err != nil {
				return err
			}
		}
		began := time.Now()
		j.prepare(s.encoder, reviews)
		s.meter.preparing.Add(int64(time.Since(began)))
		inOrder <- j // It has a place for as many jobs as there is room for.
		if err := flow.Send(ctx, jobs, j); err != nil {
			return err
		}
	}
}

// weigh estimates the bytes that reviews hold.
func weigh(reviews []schemas.Review) int {
	weight := reviewOverhead
	for _, r := range reviews {
		weight += reviewOverhead + len(r.Text) + len(r.Title) + len(r.Product) + len(r.Source) + len(r.Link)
		for name, value := range r.Attributes {
			weight += len(name) + len(value)
		}
	}
	return weight
}

// prepare shares the reviews among the cores, since one alone cannot feed a GPU.
func (j *job) prepare(e encoder, reviews []schemas.Review) {
	j.drafts = make([]draft, len(reviews))
	var next atomic.Int64
	take := func() {
		for i := next.Add(1) - 1; i < int64(len(reviews)); i = next.Add(1) - 1 {
			j.drafts[i] = e.prepare(reviews[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(reviews)/reviewsPerCore) - 1 {
		others.Go(take)
	}
	take()
	others.Wait()
	for _, d := range j.drafts {
		for _, windows := range d.windows {
			j.windows = append(j.windows, windows...)
		}
	}
	j.left.Store(int64(len(j.windows)))
	if len(j.windows) == 0 {
		close(j.done)
	}
}

func (s *Scorer) runBatches(batches <-chan []waiter) error {
	for batch := range batches {
		windows := make([]*window, len(batch))
		for i, w := range batch {
			windows[i] = w.window
		}
		began := time.Now()
		if err := s.settle(windows); err != nil {
			return err
		}
		s.meter.running.Add(int64(time.Since(began)))
		for _, w := range batch {
			if w.job.left.Add(-1) == 0 {
				close(w.job.done)
			}
		}
	}
	return nil
}

// finish builds results also while their reader is busy, as it is during an insert.
func (s *Scorer) finish(ctx context.Context, inOrder <-chan *job, outcomes chan<- outcome) error {
	defer close(outcomes)
	for j := range inOrder {
		select {
		case <-j.done:
		case <-ctx.Done():
			return ctx.Err()
		}
		results := make([]schemas.Result, len(j.drafts))
		for i, d := range j.drafts {
			results[i] = d.finish(s.model, s.decoder)
		}
		outcomes <- outcome{results, j.weight} // It has a place for as many as there is room for.
	}
	return nil
}

func deliver(
	ctx context.Context, outcomes <-chan outcome, room *semaphore.Weighted, out chan<- []schemas.Result,
) error {
	for o := range outcomes {
		if err := flow.Send(ctx, out, o.results); err != nil {
			return err
		}
		room.Release(o.weight)
	}
	return nil
}
