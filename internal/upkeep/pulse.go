package upkeep

import (
	"context"
	_ "embed"
	"sync/atomic"
	"time"

	"opine/internal/store"
)

const pulseInterval = time.Second

//go:embed sql/select_pulse.sql
var selectPulse string

// Input is something in the database that gives steps work when it changes. Several are joined with |.
type Input uint

const (
	// Reviews change when one is stored, corrected, grouped, or marked as suspect or excluded.
	Reviews Input = 1 << iota
	// Figures change at the end of each pass.
	Figures
	// Edits are those of users.
	Edits
	// Basis is the themes and the time zone, by which every review is counted.
	Basis
	// Suspects are the groups of reviews that were flagged.
	Suspects
	// versionLog concerns every step.
	versionLog

	inputCount = iota
	allInputs  = Input(1<<inputCount - 1)
)

// pulse asks the database one question for all the steps, so that an idle one is not asked dozens.
type pulse struct {
	db   *store.DB
	last [inputCount]uint64
	// active is nil until a worker has run, and during an outage, which the host reports.
	active atomic.Pointer[store.Version]
}

// take returns what has changed since the last call. If it cannot tell, that is everything, so that the steps meet
// the failure and report it.
func (p *pulse) take(ctx context.Context) (changed Input) {
	ctx, cancel := context.WithTimeout(ctx, store.QueryTimeout)
	defer cancel()
	var now [inputCount]uint64
	columns := make([]any, len(now))
	for i := range now {
		columns[i] = &now[i]
	}
	err := p.db.QueryRow(ctx, selectPulse).Scan(columns...)
	for i := range now {
		if now[i] != p.last[i] {
			changed |= 1 << i
		}
	}
	p.last = now
	if err == nil && changed&versionLog == 0 && p.active.Load() != nil {
		return changed
	}

	version, err := p.db.ActiveVersion(ctx)
	if err != nil {
		p.active.Store(nil)
		return 0
	}
	p.active.Store(&version)
	return allInputs
}
