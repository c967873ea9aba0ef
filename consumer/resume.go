package consumer

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
)

// auditInterval is how often the checkpoints are compared with what was acknowledged.
const auditInterval = 2 * time.Second

var errBehind = errors.New("a checkpoint is behind what was stored")

// read fetches partitions from their checkpoints on, until ctx ends, a checkpoint falls behind,
// or the partitions must be shared out again.
func (c *Consumer) read(ctx context.Context, partitions []record.Partition, out chan<- record.Batch) error {
	acknowledged, stored, err := c.readProgress(ctx)
	if err != nil {
		return err
	}
	fetchers := map[string]*fetcher{}
	for _, client := range c.clients {
		fetchers[client.Topic()] = &fetcher{config: c.config, client: client, log: c.log, offsets: c.offsets, out: out}
	}
	for _, partition := range partitions {
		checkpoint, started := stored[partition]
		at := &cursor{partition: partition, at: checkpoint.Checkpoint, started: started, readAt: checkpoint.At}
		opening := record.Batch{Partition: partition, StartsPartition: true, Checkpoint: at.at}
		if next := acknowledged[partition]; next > at.at.Next {
			opening.Incidents = []record.Incident{{Type: record.Rewound, From: at.at.Next, To: next}}
		}
		c.offsets.setStored(partition, at.at.Next)
		// Its checkpoint also records that the partition was started on, even if it is empty.
		f := fetchers[partition.Topic]
		if err := f.send(ctx, at, opening); err != nil {
			return err
		}
		f.cursors = append(f.cursors, at)
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, f := range fetchers {
		group.Go(func() error { return f.run(ctx) })
	}
	group.Go(func() error { return c.audit(ctx, partitions) })
	group.Go(func() error { return c.watchPartitions(ctx) })
	return group.Wait()
}

// audit returns errBehind when ClickHouse has lost what it confirmed, as in a restore.
func (c *Consumer) audit(ctx context.Context, partitions []record.Partition) error {
	for flow.Sleep(ctx, auditInterval) == nil {
		acknowledged, stored, err := c.readProgress(ctx)
		if err != nil {
			return err
		}
		for _, partition := range partitions {
			if acknowledged[partition] > stored[partition].Next {
				return errBehind
			}
		}
	}
	return ctx.Err()
}

// readProgress returns what ClickHouse has confirmed to this worker, and the checkpoints that it holds now.
// They are read in that order, so a checkpoint that is behind means that ClickHouse has lost it.
func (c *Consumer) readProgress(
	ctx context.Context,
) (acknowledged map[record.Partition]int64, stored map[record.Partition]store.Stored, err error) {
	err = flow.Retry(ctx, c.log, "cannot read the checkpoints", func() (err error) {
		acknowledged = c.offsets.snapshot()
		stored, err = c.config.Ledger.Checkpoints(ctx)
		return err
	})
	return acknowledged, stored, err
}
