package pipeline

import (
	"context"
	"maps"
	"time"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
)

const idlePoll = 250 * time.Millisecond

// awaitIdle returns once every partition is stored to its end, or ctx ends.
func (p *Pipeline) awaitIdle(ctx context.Context) {
	before := int64(-1)
	for {
		var b backlog
		if err := flow.Retry(ctx, p.log, "cannot measure the backlog", func() (err error) {
			b, err = p.backlog(ctx)
			return err
		}); err != nil {
			return
		}
		if before < 0 {
			before = b.stored
		}
		if p.config.Progress != nil {
			p.config.Progress(b.stored-before, b.ends-before)
		}
		if b.partitions == 0 {
			return
		}
		select {
		case <-time.After(idlePoll):
		case <-ctx.Done():
			return
		}
	}
}

// backlog sums the offsets of all partitions, and counts those that are not stored to their end.
type backlog struct {
	stored, ends int64
	partitions   int
}

func (p *Pipeline) backlog(ctx context.Context) (backlog, error) {
	var b backlog
	// Checkpoints are read first, so one that is past its partition's end is never a race. It
	// counts as a backlog, which leaves the consumer the time to report it.
	checkpoints, err := p.checkpoints(ctx)
	if err != nil {
		return b, err
	}
	extents := map[record.Partition]kafka.Extent{}
	for _, topic := range p.config.Topics {
		some, err := topic.Client.Extents(ctx)
		if err != nil {
			return b, err
		}
		maps.Copy(extents, some)
	}
	for partition, extent := range extents {
		next := extent.Start
		if checkpoint, ok := checkpoints[partition]; ok {
			next = checkpoint.Next
		}
		b.stored += next
		b.ends += extent.End
		if next != extent.End {
			b.partitions++
		}
	}
	return b, nil
}
