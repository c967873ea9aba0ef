package pipeline

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/store"
)

// claims tells the other processes of a replay which stored rows this one is working on. They only save work:
// a row that two processes score is written twice, which changes nothing.
type claims struct {
	ledger store.Ledger
	owner  uuid.UUID
	// lease is how long an announcement holds, and so how long the rows of a killed process wait.
	lease time.Duration
	log   *zap.Logger

	mutex  sync.Mutex
	serial uint64
	// held is in the order that the rows will be stored in.
	held []store.Range
}

// take claims those of a chunk's keys that the version lacks and no process is working on.
// It reports whether it left any to another process.
func (c *claims) take(ctx context.Context, chunk []store.Key) (mine []store.Key, left bool, _ error) {
	// A claim ends only once its rows are stored. So with the claims read first, a row that is being
	// finished shows either as claimed or as stored.
	claimed, err := c.ledger.Claimed(ctx, c.owner)
	if err != nil {
		return nil, false, err
	}
	c.mutex.Lock()
	claimed = append(claimed, c.held...)
	c.mutex.Unlock()
	lacking, err := c.ledger.Lacking(ctx, chunk)
	if err != nil {
		return nil, false, err
	}
	mine = slices.DeleteFunc(slices.Clone(lacking), within(claimed))
	left = len(mine) < len(lacking)
	if len(mine) == 0 {
		return nil, left, nil
	}
	c.announce(ctx, func() { c.held = append(c.held, rangeOf(mine)) })

	// If two processes claimed the same rows at once, at least one of them now sees the other's claim.
	// It withdraws its own, and waits for a random time so that they do not collide on the next chunk too.
	claimed, err = c.ledger.Claimed(ctx, c.owner)
	if err == nil && slices.ContainsFunc(mine, within(claimed)) {
		c.announce(ctx, func() { c.held = c.held[:len(c.held)-1] })
		return nil, true, flow.Sleep(ctx, rand.N(idlePoll))
	}
	return mine, left, nil
}

// within returns a test of whether a key is in any of the ranges.
func within(ranges []store.Range) func(store.Key) bool {
	return func(key store.Key) bool {
		return slices.ContainsFunc(ranges, func(r store.Range) bool { return r.Holds(key.ReviewKey) })
	}
}

func rangeOf(chunk []store.Key) store.Range {
	return store.Range{Topic: chunk[0].Topic, First: chunk[0].ID, Last: chunk[len(chunk)-1].ID}
}

// release gives up the oldest claim. Others hear of it with the next announcement.
func (c *claims) release() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.held = c.held[1:]
}

// renew keeps the claims alive until ctx ends, and then withdraws them.
func (c *claims) renew(ctx context.Context) {
	for flow.Sleep(ctx, c.lease/10) == nil {
		c.announce(ctx, func() {})
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	c.announce(ctx, func() { c.held = nil })
}

// announce changes the held ranges and stores them. A failure is only logged, since claims only save work.
func (c *claims) announce(ctx context.Context, change func()) {
	c.mutex.Lock()
	change()
	c.serial++
	serial, held := c.serial, slices.Clone(c.held)
	c.mutex.Unlock()
	if err := c.ledger.Claim(ctx, c.owner, serial, c.lease, held); err != nil {
		c.log.Debug("cannot announce the claims", zap.Error(err))
	}
}
