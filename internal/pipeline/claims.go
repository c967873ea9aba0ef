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

// claims tells the other processes of a replay which stored rows this one has in hand. Nothing
// rests on them but speed: a row that two processes score is written twice, which changes nothing.
type claims struct {
	ledger store.Ledger
	owner  uuid.UUID
	lease  time.Duration
	log    *zap.Logger

	mutex  sync.Mutex
	serial uint64
	// held is in the order that the rows are stored in.
	held []store.Range
}

// take claims those of a chunk's keys that the version lacks and nobody has in hand,
// and reports whether it left any that somebody has.
func (c *claims) take(ctx context.Context, chunk []store.Key) (mine []store.Key, left bool, _ error) {
	// A claim ends only once its rows are stored, so in this order one of the two looks sees them.
	busy, err := c.ledger.Claimed(ctx, c.owner)
	if err != nil {
		return nil, false, err
	}
	c.mutex.Lock()
	busy = append(busy, c.held...)
	c.mutex.Unlock()
	if mine, err = c.ledger.Lacking(ctx, chunk); err != nil {
		return nil, false, err
	}
	lacking := len(mine)
	taken := func(key store.Key) bool {
		return slices.ContainsFunc(busy, func(r store.Range) bool { return r.Holds(key.ReviewKey) })
	}
	if mine = slices.DeleteFunc(mine, taken); len(mine) == 0 {
		return nil, lacking > 0, nil
	}
	c.announce(ctx, func() { c.held = append(c.held, rangeOf(mine)) })
	// Of two that claim at once, at least one sees the other now. It steps back, and falls out of step.
	if busy, err = c.ledger.Claimed(ctx, c.owner); err == nil && slices.ContainsFunc(mine, taken) {
		c.announce(ctx, func() { c.held = c.held[:len(c.held)-1] })
		return nil, true, flow.Sleep(ctx, rand.N(idlePoll))
	}
	return mine, len(mine) < lacking, nil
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
