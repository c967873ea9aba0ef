package session

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// slow takes a second for each row of a batch.
type slow struct{ closed atomic.Int64 }

func (*slow) Run(b *Batch) error {
	time.Sleep(time.Duration(b.Rows) * time.Second)
	return nil
}

func (s *slow) Close() error {
	s.closed.Add(1)
	return nil
}

func taking(seconds int) *Batch { return &Batch{Shape: Shape{Rows: seconds}} }

func TestWaitingForAWorkerIsNoHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, began := &slow{}, time.Now()
		w := Start([]Session{shared, shared}, 10*time.Second)
		var calls sync.WaitGroup
		for range 20 {
			calls.Go(func() {
				if err := w.Run(taking(8)); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
		if took := time.Since(began); took != 80*time.Second {
			t.Errorf("two workers took %s for 20 batches of 8 seconds", took)
		}
		if err := w.Close(); err != nil || shared.closed.Load() != 1 {
			t.Errorf("Close returned %v, and closed the session %d times", err, shared.closed.Load())
		}
		if err := errors.Join(w.Close(), w.Run(taking(1))); !errors.Is(err, errClosed) || shared.closed.Load() != 1 {
			t.Errorf("after Close: %v", err)
		}
	})
}

func TestAHungCallFailsThoseThatWaitAndThoseThatFollow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		device, began := &slow{}, time.Now()
		w := Start([]Session{device}, 10*time.Second)
		errs := make(chan error, 4)
		for range 2 {
			go func() { errs <- w.Run(taking(100)) }()
		}
		synctest.Wait()
		errs <- w.Run(taking(1))
		errs <- w.RunOnEach(func() *Batch { return taking(1) })
		for range cap(errs) {
			if err := <-errs; !errors.Is(err, ErrHung) {
				t.Errorf("got %v", err)
			}
		}
		if err := w.Close(); err != nil || device.closed.Load() != 0 || time.Since(began) != 10*time.Second {
			t.Errorf("Close returned %v after %s, and closed a session in use %d times",
				err, time.Since(began), device.closed.Load())
		}
		time.Sleep(100 * time.Second) // The call returns after all, and its worker must then end.
	})
}
