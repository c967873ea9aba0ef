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
	"opine/internal/manual"
	"opine/internal/record"
	"opine/internal/store"
)

const (
	// idlePoll is how often a process looks again at what it is waiting for.
	idlePoll = 250 * time.Millisecond
	// shortRound is a round of catching up so short that what arrived during it is not worth another.
	shortRound = 3 * time.Second
)

// goals are the offsets that partitions must be stored up to.
type goals map[record.Partition]int64

// of returns a partition's goal, which is the first end that it was asked with. In nil goals it is the latest.
func (g goals) of(partition record.Partition, end int64) int64 {
	if g == nil {
		return end
	}
	if _, set := g[partition]; !set {
		g[partition] = end
	}
	return g[partition]
}

// awaitIdle returns once every partition is stored to its end or paused, or ctx ends. Its error names the
// paused ones. A pause from before this run does not count, since the mapping may have been mended.
func (p *Pipeline) awaitIdle(ctx context.Context) error {
	b, _ := p.awaitGoals(ctx, nil)
	return b.paused
}

// CatchUp returns once the version is close to the ends of topics that may never be idle. Each round waits for
// the ends as they are when it starts. It stops after a short round, or one that left no less than the one before.
// Call it from the task of RunDuring.
func (p *Pipeline) CatchUp(ctx context.Context) error {
	behindBefore := int64(math.MaxInt64)
	for {
		began := time.Now()
		b, err := p.awaitGoals(ctx, goals{})
		p.throttle.lift()
		behind := b.ends - b.stored
		if err != nil || b.paused != nil || time.Since(began) < shortRound || behind == 0 {
			return cmp.Or(err, b.paused)
		}
		if behind >= behindBefore {
			p.log.Warn("records arrive as fast as this process scores them", zap.Int64("behind", behind))
			return nil
		}
		behindBefore = behind
	}
}

// awaitGoals reports progress until no partition is waited for, and returns the backlog as it is then.
func (p *Pipeline) awaitGoals(ctx context.Context, goals goals) (b backlog, _ error) {
	storedAtStart := int64(-1)
	for {
		err := flow.Retry(ctx, p.log, "cannot measure the backlog", func() (err error) {
			b, err = p.measureBacklog(ctx, goals)
			return err
		})
		if err != nil {
			return b, err
		}
		if storedAtStart < 0 {
			storedAtStart = b.stored
		}
		p.progress(b.stored-storedAtStart, b.ends-storedAtStart)
		if !b.waiting {
			return b, nil
		}
		if err := flow.Sleep(ctx, idlePoll); err != nil {
			return b, err
		}
	}
}

func (p *Pipeline) progress(done, total int64) {
	if p.config.Progress != nil {
		p.config.Progress(done, total)
	}
}

// backlog is how far all partitions together have come.
type backlog struct {
	// stored and ends are sums of offsets.
	stored, ends int64
	// waiting is set while a partition that is not paused has yet to reach its goal.
	waiting bool
	// paused names the partitions that were paused during this run, or is nil.
	paused error
}

// measureBacklog also counts a topic as waiting if it was created again or has lost records,
// which leaves the consumer the time to report that.
func (p *Pipeline) measureBacklog(ctx context.Context, goals goals) (b backlog, _ error) {
	lags, err := Lags(ctx, p.ledger, p.clients)
	if err != nil {
		return b, err
	}
	pauses, err := p.storedPauses(ctx)
	if err != nil {
		return b, err
	}
	published := map[string]map[record.Partition]int64{} // By the topic that is read.
	for topic, output := range p.config.OutputTopics {
		if published[topic], err = p.db.Published(ctx, output.Topic()); err != nil {
			return b, err
		}
	}
	for _, lag := range lags {
		b.stored += lag.Next
		b.ends += lag.End
		goal := goals.of(lag.Partition, lag.End)
		out, hasOutput := published[lag.Partition.Topic]
		pause, paused := pauses[lag.Partition]
		if paused && pause.At.After(p.earlierPauses[lag.Partition].At) {
			b.paused = errors.Join(b.paused,
				fmt.Errorf("%s is paused at offset %d: %s", lag.Partition, pause.From, pause.Detail))
		} else if lag.Next < goal || lag.Next > lag.End || hasOutput && out[lag.Partition] < goal {
			b.waiting = true
		}
	}
	if b.paused != nil {
		b.paused = manual.See(record.Paused.Place(), fmt.Errorf("%w\nTry: %s", b.paused, record.Paused.Remedy()))
	}
	if !b.waiting {
		b.waiting, err = p.anyTopicUnknown(ctx)
	}
	return b, err
}

// anyTopicUnknown reports whether a topic's id in Kafka differs from the one that the checkpoints belong to.
func (p *Pipeline) anyTopicUnknown(ctx context.Context) (bool, error) {
	for _, client := range p.clients {
		known, _, err := p.ledger.TopicID(ctx, client.Topic())
		if err != nil {
			return false, err
		}
		live, err := client.Identity(ctx)
		if err != nil {
			return false, err
		}
		if live.ID != "" && live.ID != known {
			return true, nil
		}
	}
	return false, nil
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
