package consumer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
)

// cursor is how far a partition has been sent on.
type cursor struct {
	partition record.Partition
	at        record.Checkpoint
	// started is set if some worker has had the partition before, and readAt is when it was last read.
	started bool
	readAt  time.Time
	// ahead has the watermarks of rows that are stored past at, once loadLaterWatermarks has looked for them.
	ahead       []record.Position
	aheadLoaded bool
}

// fetcher reads one generation's partitions of a topic by raw fetch. kafka-go's Reader delivers aborted
// records, stalls on compacted topics, and takes an empty value for a tombstone.
type fetcher struct {
	config  Config
	client  *kafka.Client
	log     *zap.Logger
	offsets *offsets
	cursors []*cursor
	out     chan<- record.Batch
	topic   topicFacts
}

// run fetches until ctx ends. After any failure it looks the leaders up again.
func (f *fetcher) run(ctx context.Context) error {
	return flow.Retry(ctx, f.log, "cannot fetch from Kafka", func() error {
		leaders, err := f.client.Leaders(ctx)
		if err == nil {
			err = f.learnTopic(ctx)
		}
		if err != nil {
			return err
		}
		led := map[int][]*cursor{}
		for _, c := range f.cursors {
			led[leaders[c.partition.ID]] = append(led[leaders[c.partition.ID]], c)
		}
		group, ctx := errgroup.WithContext(ctx)
		for leader, cursors := range led {
			group.Go(func() error {
				if leader < 0 { // The other partitions go on meanwhile.
					return cmp.Or(flow.Sleep(ctx, 5*time.Second), fmt.Errorf("%s has no leader", cursors[0].partition))
				}
				return f.follow(ctx, cursors)
			})
		}
		group.Go(func() error { return f.watchTopic(ctx) })
		return group.Wait()
	})
}

// follow fetches the partitions of one leader.
func (f *fetcher) follow(ctx context.Context, cursors []*cursor) error {
	for {
		var wanted []record.Position
		for _, c := range cursors {
			if !f.config.Paused(c.partition) {
				wanted = append(wanted, record.Position{Partition: c.partition, Offset: c.at.Next})
			}
		}
		if len(wanted) == 0 {
			if err := flow.Sleep(ctx, kafka.FetchWait); err != nil {
				return err
			}
			continue
		}
		fetched, err := f.client.Fetch(ctx, wanted, kafka.FetchBytes)
		if err == nil {
			err = f.checkTopic(ctx)
		}
		if err != nil {
			return err
		}
		for _, p := range fetched {
			i := slices.IndexFunc(cursors, func(c *cursor) bool { return c.partition == p.Partition })
			if i < 0 {
				continue
			}
			c, before := cursors[i], cursors[i].at
			if err := f.receive(ctx, c, p, cursors); err != nil {
				return err
			}
			// Brokers fill a response in the order asked, so whoever was served goes last.
			if c.at != before {
				cursors = append(slices.Delete(cursors, i, i+1), c)
			}
		}
	}
}

// receive sends on what a fetch gave for a cursor, which is among those of one leader.
func (f *fetcher) receive(ctx context.Context, c *cursor, fetched kafka.Fetched, ofLeader []*cursor) error {
	if errors.Is(fetched.Err, kafkago.OffsetOutOfRange) {
		return f.handleOutOfRange(ctx, c)
	} else if fetched.Err != nil {
		return fmt.Errorf("fetch from %s at offset %d: %w", c.partition, c.at.Next, fetched.Err)
	}
	missed := f.topic.missedDeletes(c, fetched.End())
	for batch := range fetched.Batches(c.at) {
		if batch.Compacted {
			if err := f.loadLaterWatermarks(ctx, ofLeader...); err != nil {
				return err
			}
			batch.Incidents, missed = missed, nil
		}
		if err := f.send(ctx, c, batch.Batch); err != nil {
			return err
		}
	}
	c.readAt = time.Now()
	return nil
}

// send passes on the batch that starts at a cursor, and moves the cursor to the batch's end.
func (f *fetcher) send(ctx context.Context, c *cursor, batch record.Batch) error {
	batch.From = c.at
	for i := range batch.Records {
		batch.Records[i].Compacted = f.topic.compacted
	}
	ahead := c.raiseWatermarks(&batch)
	f.offsets.track(1)
	if err := flow.Send(ctx, f.out, batch); err != nil {
		f.offsets.track(-1)
		return err
	}
	c.at, c.ahead = batch.Checkpoint, ahead
	return nil
}
