package consumer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
)

const (
	// fetchBytes bounds what is held for each topic and broker, however many partitions it leads.
	// Kafka sends a larger batch all the same when it is first in line.
	fetchBytes = 512 << 10
	// fetchWaitMillis is how long a broker holds a fetch for which it has nothing.
	fetchWaitMillis = 500
)

// cursor is how far a partition has been sent on.
type cursor struct {
	partition record.Partition
	at        record.Checkpoint
}

// fetcher reads one generation's partitions of a topic by raw fetch. kafka-go's Reader delivers aborted
// records, stalls on compacted topics, and takes an empty value for a tombstone.
type fetcher struct {
	client  *kafka.Client
	log     *zap.Logger
	offsets *offsets
	cursors []*cursor
	out     chan<- record.Batch
}

// run fetches until ctx ends. After any failure it looks the leaders up again.
func (f *fetcher) run(ctx context.Context) error {
	return flow.Retry(ctx, f.log, "cannot fetch from Kafka", func() error {
		// A fetch would report a dead broker as a missing topic, so this also tells them apart.
		leaders, err := f.client.Leaders(ctx)
		if err != nil {
			return err
		}
		led := map[int][]*cursor{}
		for _, c := range f.cursors {
			led[leaders[c.partition.ID]] = append(led[leaders[c.partition.ID]], c)
		}
		group, ctx := errgroup.WithContext(ctx)
		for _, cursors := range led {
			group.Go(func() error { return f.follow(ctx, cursors) })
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
		response, err := f.client.Fetch(ctx, fetchRequest(cursors))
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

func fetchRequest(cursors []*cursor) *fetch.Request {
	topic := fetch.RequestTopic{Topic: cursors[0].partition.Topic}
	for _, c := range cursors {
		topic.Partitions = append(topic.Partitions, fetch.RequestPartition{
			Partition:          c.partition.ID,
			CurrentLeaderEpoch: -1,
			FetchOffset:        c.at.Next,
			LogStartOffset:     -1,
			PartitionMaxBytes:  fetchBytes,
		})
	}
	return &fetch.Request{
		ReplicaID:      -1,
		MaxWaitTime:    fetchWaitMillis,
		MinBytes:       1,
		MaxBytes:       fetchBytes,
		IsolationLevel: int8(kafkago.ReadCommitted),
		SessionEpoch:   -1,
		Topics:         []fetch.RequestTopic{topic},
	}
}

// receive sends on what a response holds for one partition.
func (f *fetcher) receive(ctx context.Context, c *cursor, p fetch.ResponsePartition) error {
	if p.ErrorCode != 0 {
		if err := kafkago.Error(p.ErrorCode); !errors.Is(err, kafkago.OffsetOutOfRange) {
			return fmt.Errorf("fetch from %s: %w", c.partition, err)
		}
		return f.relocate(ctx, c)
	}
	batches, err := readBatches(c.partition, c.at, p)
	if err != nil {
		return fmt.Errorf("read %s from offset %d: %w", c.partition, c.at.Next, err)
	}
	for _, batch := range batches {
		if err := f.send(ctx, c, batch); err != nil {
			return err
		}
	}
	return nil
}

// relocate deals with a cursor that is outside what its partition holds.
func (f *fetcher) relocate(ctx context.Context, c *cursor) error {
	extents, err := f.client.Extents(ctx)
	if err != nil {
		return err
	}
	extent := extents[c.partition]
	if c.at.Next > extent.End {
		return flow.Permanent(fmt.Errorf("%s ends at offset %d, but was stored up to %d: the topic was made anew or lost records\n"+
			"Try: a topic of another name, or another database in --clickhouse", c.partition, extent.End, c.at.Next))
	}
	if c.at.Next >= extent.Start {
		return fmt.Errorf("fetch from %s: %w", c.partition, kafkago.OffsetOutOfRange)
	}
	if c.at.Next > 0 {
		f.log.Error("Kafka removed records before they were read",
			zap.Stringer("partition", c.partition), zap.Int64("from", c.at.Next), zap.Int64("to", extent.Start))
	}
	return f.send(ctx, c, record.Batch{
		Partition:  c.partition,
		Checkpoint: record.Checkpoint{Next: extent.Start, Watermark: c.at.Watermark},
	})
}

func (f *fetcher) send(ctx context.Context, c *cursor, batch record.Batch) error {
	f.offsets.track(1)
	if err := flow.Send(ctx, f.out, batch); err != nil {
		f.offsets.track(-1)
		return err
	}
	c.at = batch.Checkpoint
	return nil
}
