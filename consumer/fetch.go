package consumer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/fetch"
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
		// A fetch would report a dead broker as a missing topic, so this also tells them apart.
		leaders, err := f.client.Leaders(ctx)
		if err == nil && len(f.cursors) > 0 {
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
		<-ctx.Done() // A member without partitions waits for the next generation too.
		if err := group.Wait(); err != nil {
			return err
		}
		return context.Cause(ctx)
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
		response, err := f.client.Fetch(ctx, wanted, kafka.FetchBytes)
		if err == nil {
			err = f.checkTopic(ctx)
		}
		if err != nil {
			return err
		}
		for _, topic := range response.Topics {
			for _, p := range topic.Partitions {
				i := slices.IndexFunc(cursors, func(c *cursor) bool { return c.partition.ID == p.Partition })
				if i < 0 {
					continue
				}
				c, before := cursors[i], cursors[i].at
				if err := f.receive(ctx, c, p); err != nil {
					return err
				}
				// Brokers fill a response in the order asked, so whoever was served goes last.
				if c.at != before {
					cursors = append(slices.Delete(cursors, i, i+1), c)
				}
			}
		}
	}
}

// receive sends on what a response holds for one partition.
func (f *fetcher) receive(ctx context.Context, c *cursor, p fetch.ResponsePartition) error {
	if p.ErrorCode != 0 {
		if err := kafkago.Error(p.ErrorCode); !errors.Is(err, kafkago.OffsetOutOfRange) {
			return fmt.Errorf("fetch from %s: %w", c.partition, err)
		}
		return f.handleOutOfRange(ctx, c)
	}
	batches, compacted, err := kafka.ReadBatches(c.partition, c.at, p)
	if err != nil {
		return fmt.Errorf("read %s from offset %d: %w", c.partition, c.at.Next, err)
	}
	if compacted {
		last := &batches[len(batches)-1]
		batches[0].Incidents = f.topic.missedDeletes(c, last.Checkpoint.Next)
	}
	c.readAt = time.Now()
	for _, batch := range batches {
		if err := f.send(ctx, c, batch); err != nil {
			return err
		}
	}
	return nil
}

// send passes on the batch that starts at a cursor, and moves the cursor to the batch's end.
func (f *fetcher) send(ctx context.Context, c *cursor, batch record.Batch) error {
	batch.From = c.at
	ahead := c.raiseWatermarks(&batch)
	f.offsets.track(1)
	if err := flow.Send(ctx, f.out, batch); err != nil {
		f.offsets.track(-1)
		return err
	}
	c.at, c.ahead = batch.Checkpoint, ahead
	return nil
}
