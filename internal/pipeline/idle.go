package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
)

const idlePoll = 250 * time.Millisecond

// awaitIdle returns once every partition is stored to its end or paused, or ctx ends. Its error
// names the paused ones. Those of earlier get another try first, since the mapping may be mended.
func (p *Pipeline) awaitIdle(ctx context.Context, earlier map[record.Partition]store.Incident) error {
	for before := int64(-1); ; {
		var b backlog
		if flow.Retry(ctx, p.log, "cannot measure the backlog", func() (err error) {
			b, err = p.backlog(ctx, earlier)
			return err
		}) != nil {
			return nil
		}
		if before < 0 {
			before = b.stored
		}
		if p.config.Progress != nil {
			p.config.Progress(b.stored-before, b.ends-before)
		}
		if !b.waiting {
			return b.paused
		} else if flow.Sleep(ctx, idlePoll) != nil {
			return nil
		}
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
func (p *Pipeline) backlog(ctx context.Context, earlier map[record.Partition]store.Incident) (b backlog, _ error) {
	lags, err := Lags(ctx, p.ledger, p.clients)
	if err != nil {
		return b, err
	}
	pauses, err := p.storedPauses(ctx)
	if err != nil {
		return b, err
	}
	for _, lag := range lags {
		b.stored, b.ends = b.stored+lag.Next, b.ends+lag.End
		if pause, ok := pauses[lag.Partition]; ok && pause.At.After(earlier[lag.Partition].At) {
			b.paused = errors.Join(b.paused, fmt.Errorf("%s is paused at offset %d: %s", lag.Partition, pause.From, pause.Detail))
		} else if lag.Next != lag.End {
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
		if incident.Kind == record.Paused {
			pauses[incident.Partition] = incident
		}
	}
	return pauses, err
}
