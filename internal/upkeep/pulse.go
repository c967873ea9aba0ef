package upkeep

import (
	"context"
	_ "embed"
	"sync"
	"time"

	"opine/internal/flow"
	"opine/internal/store"
)

const (
	pulseInterval = time.Second
	// longestSleep wakes a step although nothing has changed, for work that falls due with time alone.
	longestSleep = 30 * time.Second
)

//go:embed sql/select_pulse.sql
var selectPulse string

// pulse asks the database one cheap question for all the steps, so that an idle one is not asked dozens.
type pulse struct {
	mutex   sync.Mutex
	changed chan struct{}
}

func newPulse() *pulse { return &pulse{changed: make(chan struct{})} }

// next returns a channel that is closed at the next change.
func (p *pulse) next() <-chan struct{} {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.changed
}

// watch runs until ctx ends. A failure counts as a change, so that the steps meet it and report it.
func (p *pulse) watch(ctx context.Context, db *store.DB) {
	for last := uint64(0); flow.Sleep(ctx, pulseInterval) == nil; {
		var now uint64
		asking, cancel := context.WithTimeout(ctx, store.QueryTimeout)
		err := db.QueryRow(asking, selectPulse).Scan(&now)
		cancel()
		if err != nil || now != last {
			p.mutex.Lock()
			close(p.changed)
			p.changed, last = make(chan struct{}), now
			p.mutex.Unlock()
		}
	}
}

// await returns once a channel of [pulse.next] is closed, a step has slept long enough, or ctx ends.
func await(ctx context.Context, changed <-chan struct{}) {
	select {
	case <-changed:
	case <-time.After(longestSleep):
	case <-ctx.Done():
	}
}
