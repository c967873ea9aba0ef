package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
)

// ErrHung is the error of a call that did not return in time, and of every call after it.
var ErrHung = errors.New("the model did not answer")

var errClosed = errors.New("the model is closed")

// Workers runs batches on a fixed set of threads, each with one session, and watches that every call returns. It is
// safe for concurrent use.
//
// The threads matter on a GPU. ONNX Runtime builds a cuDNN plan for each shape of attention and keeps it in the calling
// thread, so a batch on any other thread would wait for its plan to be built again.
type Workers struct {
	sessions []Session // As they were given, but each only once.
	all      []*worker
	idle     chan *worker
	timeout  time.Duration
	ended    sync.WaitGroup

	// alive ends when a call hangs or Close is called. Its cause says which.
	alive context.Context
	stop  context.CancelCauseFunc
	close func() error
}

type worker struct {
	session Session
	batches chan *Batch
	results chan error
}

// Start gives each session a worker, until Close. One session may be named for several, if it is safe for concurrent
// use. A call that takes longer than timeout counts as hung.
func Start(sessions []Session, timeout time.Duration) *Workers {
	w := &Workers{idle: make(chan *worker, len(sessions)), timeout: timeout}
	w.alive, w.stop = context.WithCancelCause(context.Background())
	w.close = sync.OnceValue(w.end)
	for _, s := range sessions {
		if !slices.Contains(w.sessions, s) {
			w.sessions = append(w.sessions, s)
		}
		one := &worker{session: s, batches: make(chan *Batch), results: make(chan error, 1)}
		w.all = append(w.all, one)
		w.idle <- one
		w.ended.Go(one.work)
	}
	return w
}

func (one *worker) work() {
	// It is never unlocked, so the thread ends with the worker, and what libraries keep in the thread is freed.
	runtime.LockOSThread()
	for batch := range one.batches {
		one.results <- one.session.Run(batch)
	}
}

// Count is how many batches run at once.
func (w *Workers) Count() int { return len(w.all) }

// Run waits for a free worker, and has it run the batch. After ErrHung, the call may still write to the batch.
func (w *Workers) Run(batch *Batch) error {
	one, err := w.take()
	if err != nil {
		return err
	}
	return w.call(one, batch)
}

// RunOnEach has every worker run a batch from newBatch, all at once. Only one may be in progress at a time.
func (w *Workers) RunOnEach(newBatch func() *Batch) error {
	var taken []*worker
	for range w.all {
		one, err := w.take()
		if err != nil {
			return err
		}
		taken = append(taken, one)
	}
	errs := make([]error, len(taken))
	var calls sync.WaitGroup
	for i, one := range taken {
		batch := newBatch()
		calls.Go(func() { errs[i] = w.call(one, batch) })
	}
	calls.Wait()
	return cmp.Or(context.Cause(w.alive), cmp.Or(errs...))
}

func (w *Workers) take() (*worker, error) {
	select {
	case one := <-w.idle:
		return one, context.Cause(w.alive)
	case <-w.alive.Done():
		return nil, context.Cause(w.alive)
	}
}

func (w *Workers) hung() bool { return errors.Is(context.Cause(w.alive), ErrHung) }

// call frees the worker afterwards. Nothing can end a call that hangs, so its worker is left behind.
func (w *Workers) call(one *worker, batch *Batch) error {
	one.batches <- batch
	// Ticks are counted in place of time, so a process that was suspended does not blame the device.
	const ticks = 10
	ticker := time.NewTicker(max(w.timeout/ticks, time.Millisecond))
	defer ticker.Stop()
	for range ticks {
		select {
		case err := <-one.results:
			w.idle <- one
			return err
		case <-ticker.C:
		}
	}
	w.stop(fmt.Errorf("%w within %s, on %d sentences of %d tokens", ErrHung, w.timeout, batch.Rows, batch.Tokens))
	return context.Cause(w.alive)
}

// Wrap puts what wrap makes of each worker's session in its place, until undo is called. Neither may be called while
// a batch runs.
func (w *Workers) Wrap(wrap func(Session) Session) (undo func()) {
	before := make([]Session, len(w.all))
	for i, one := range w.all {
		before[i], one.session = one.session, wrap(one.session)
	}
	return func() {
		if w.hung() { // A call is still running.
			return
		}
		for i, one := range w.all {
			one.session = before[i]
		}
	}
}

// Close ends the workers and closes their sessions, once every Run has returned. After a hang it leaves the sessions
// open, since the call may still be using its own, and freeing another could wait for the same device.
func (w *Workers) Close() error { return w.close() }

func (w *Workers) end() error {
	w.stop(errClosed)
	for _, one := range w.all {
		close(one.batches)
	}
	if w.hung() {
		return nil
	}
	w.ended.Wait()
	var errs []error
	for _, s := range w.sessions {
		errs = append(errs, s.Close())
	}
	return errors.Join(errs...)
}
