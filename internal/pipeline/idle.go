package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
)

const (
	idlePoll = 250 * time.Millisecond
	// lastLap is short enough that what arrives meanwhile is no backlog worth another.
	lastLap = 3 * time.Second
)

// awaitIdle returns once every partition is stored to its end or paused, or ctx ends. Its error
// names the paused ones. Those of earlier runs get another try first, since the mapping may be mended.
func (p *Pipeline) awaitIdle(ctx context.Context) error {
	b, _ := p.await(ctx, nil)
	return b.paused
}

// CatchUp returns once the version is close to the ends of topics that may never be idle: it goes
// for the ends as they are, and again while that takes long and less is left each time.
// Call it from the task of RunDuring.
func (p *Pipeline) CatchUp(ctx context.Context) error {
	for before := int64(math.MaxInt64); ; {
		began := time.Now()
		b, err := p.await(ctx, map[record.Partition]int64{})
		if p.throttle.lift(); err != nil || b.paused != nil || time.Since(began) < lastLap || b.ends == b.stored {
			return cmp.Or(err, b.paused)
		}
		if b.ends-b.stored >= before {
			p.log.Warn("records arrive as fast as this process scores them", zap.Int64("behind", b.ends-b.stored))
			return nil
		}
		before = b.ends - b.stored
	}
}

// await waits for the partitions' ends. With a map for goals, it keeps there the first that it sees.
func (p *Pipeline) await(ctx context.Context, goals map[record.Partition]int64) (b backlog, _ error) {
	for before := int64(-1); ; {
		if err := flow.Retry(ctx, p.log, "cannot measure the backlog", func() (err error) {
			b, err = p.backlog(ctx, goals)
			return err
		}); err != nil {
			return b, err
		}
		if before < 0 {
			before = b.stored
		}
		p.progress(b.stored-before, b.ends-before)
		if !b.waiting {
			return b, nil
		} else if err := flow.Sleep(ctx, idlePoll); err != nil {
			return b, err
		}
	}
}

func (p *Pipeline) progress(done, total int64) {
	if p.config.Progress != nil {
		p.config.Progress(done, total)
	}
}

// backlog sums the offsets of all partitions.
type backlog struct {
	stored, ends int64
	waiting      bool
	paused       error
}

// backlog counts a topic that is not the one of the checkpoints as waiting, which leaves the
// consumer the time to report it.
func (p *Pipeline) backlog(ctx context.Context, goals map[record.Partition]int64) (b backlog, _ error) {
	lags, err := Lags(ctx, p.ledger, p.clients)
	if err != nil {
		return b, err
	}
	pauses, err := p.storedPauses(ctx)
	if err != nil {
		return b, err
	}
	published := map[string]map[record.Partition]int64{}
	for topic, output := range p.config.OutputTopics {
		if published[topic], err = p.db.Published(ctx, output.Topic()); err != nil {
			return b, err
		}
	}
	for _, lag := range lags {
		b.stored, b.ends = b.stored+lag.Next, b.ends+lag.End
		goal, set := goals[lag.Partition]
		if !set {
			if goal = lag.End; goals != nil {
				goals[lag.Partition] = goal
			}
		}
		out, publishes := published[lag.Partition.Topic]
		if pause, ok := pauses[lag.Partition]; ok && pause.At.After(p.earlierPauses[lag.Partition].At) {
			b.paused = errors.Join(b.paused, fmt.Errorf("%s is paused at offset %d: %s", lag.Partition, pause.From, pause.Detail))
		} else if lag.Next < goal || lag.Next > lag.End || publishes && out[lag.Partition] < goal {
			b.waiting = true
		}
	}
	if b.paused != nil {
		b.paused = fmt.Errorf("%w\nTry: %s", b.paused, record.Paused.Remedy())
	}
	for i := 0; i < len(p.clients) && !b.waiting; i++ {
		known, _, err := p.ledger.TopicID(ctx, p.clients[i].Topic())
		if err != nil {
			return b, err
		}
		live, err := p.clients[i].Identity(ctx)
		if err != nil {
			return b, err
		}
		b.waiting = live.ID != "" && live.ID != known
	}
	return b, nil
}

func (p *Pipeline) storedPauses(ctx context.Context) (map[record.Partition]store.Incident, error) {
	incidents, err := p.ledger.Incidents(ctx, 0)
	pauses := map[record.Partition]store.Incident{}
	for _, incident := range incidents {
		if incident.Type == record.Paused {
			pauses[incident.Partition] = incident
		}
	}
	return pauses, err
}
