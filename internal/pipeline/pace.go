package pipeline

import (
	"context"
	"time"

	"go.uber.org/zap"

	"opine/aggregate"
	"opine/internal/flow"
	"opine/internal/store"
)

const (
	// refreshShare is the most of ClickHouse's time that refreshing the roll-ups should take.
	refreshShare = 0.2
	paceInterval = time.Minute
)

// pace fits the roll-ups' interval to the time that they take, until ctx ends. Every worker does
// this, which is harmless, since all arrive at the same interval.
func (p *Pipeline) pace(ctx context.Context) {
	warned := false
	for pause := time.Duration(0); flow.Sleep(ctx, pause) == nil; pause = paceInterval {
		attempt, cancel := context.WithTimeout(ctx, store.QueryTimeout)
		err := aggregate.New(p.db).Pace(attempt, refreshShare)
		cancel()
		if store.Refused(err) && ctx.Err() == nil && !warned { // The stages report an outage.
			p.log.Warn("cannot adapt the roll-ups' interval: run opine doctor", zap.Error(err))
			warned = true
		}
	}
}
