package pipeline

import (
	"context"
	"sync"
	"time"
)

// throttle keeps one goroutine to a rate, until it is lifted.
type throttle struct {
	rate   float64
	last   time.Time
	lifted chan struct{}
	lift   func()
}

func newThrottle(rate float64) *throttle {
	t := &throttle{rate: rate, last: time.Now(), lifted: make(chan struct{})}
	t.lift = sync.OnceFunc(func() { close(t.lifted) })
	return t
}

// wait returns when n more reviews are due, or when ctx ends.
func (t *throttle) wait(ctx context.Context, n int) {
	if t.rate == 0 {
		return
	}
	took := time.Duration(float64(n) / t.rate * float64(time.Second))
	select {
	case <-time.After(time.Until(t.last.Add(took))):
	case <-t.lifted:
	case <-ctx.Done():
	}
	t.last = time.Now()
}
