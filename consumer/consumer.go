// Package consumer reads topics as a member of a consumer group. It is a stage of opine's
// pipeline, and not meant for other programs.
package consumer

import (
	"context"
	"errors"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
)

const (
	// sessionTimeout is how long the partitions of a killed worker wait for another.
	sessionTimeout = 10 * time.Second
	// handoverTimeout is how long a rebalance waits for fetched records to be stored. It is
	// within the session, as heartbeats stop meanwhile. What is left gets scored twice, harmlessly.
	handoverTimeout = 7 * time.Second
	commitInterval  = time.Second
)

// Config holds a Consumer's settings.
type Config struct {
	// Group is the consumer group, which shares out the partitions.
	Group string
	// Checkpoints returns where each partition resumes. One that it lacks is read from its start.
	// The group's offsets in Kafka only follow these, for tools that show lag.
	Checkpoints func(context.Context) (map[record.Partition]record.Checkpoint, error)
}

// Consumer fetches the records of the partitions that its group assigns to it.
type Consumer struct {
	config   Config
	clients  []*kafka.Client
	log      *zap.Logger
	offsets  *offsets
	draining context.Context
	drain    func()
}

// New returns a Consumer of the clients' topics, of which there must be at least one, all in one cluster.
func New(config Config, clients []*kafka.Client, log *zap.Logger) *Consumer {
	c := &Consumer{config: config, clients: clients, log: log, offsets: newOffsets()}
	c.draining, c.drain = context.WithCancel(context.Background())
	return c
}

// Ack marks b as stored. Call it only after ClickHouse confirms the rows and the checkpoint,
// and in the order that the batches were sent.
func (c *Consumer) Ack(b record.Batch) { c.offsets.ack(b) }

// Drain makes Run stop fetching, and return once what it has sent is acknowledged and committed.
func (c *Consumer) Drain() { c.drain() }

// Run sends batches to out, each partition's in order, and closes it when fetching has ended.
// It fetches no further while out is full. Outages are waited out. Ending ctx abandons the work.
func (c *Consumer) Run(ctx context.Context, out chan<- record.Batch) error {
	closeOut := sync.OnceFunc(func() { close(out) })
	defer closeOut()
	fetching, stop := until(ctx, c.draining)
	defer stop()

	var topics []string
	for _, client := range c.clients {
		topics = append(topics, client.Topic())
	}
	group, err := c.clients[0].Join(kafkago.ConsumerGroupConfig{
		ID:                    c.config.Group,
		Topics:                topics,
		GroupBalancers:        []kafkago.GroupBalancer{evenBalancer{}},
		SessionTimeout:        sessionTimeout,
		HeartbeatInterval:     time.Second,
		JoinGroupBackoff:      250 * time.Millisecond,
		WatchPartitionChanges: true,
	})
	if err != nil {
		return err
	}
	defer group.Close()

	for fetching.Err() == nil {
		generation, err := c.join(fetching, group)
		if err != nil {
			break // Only the end of fetching stops its retries.
		}
		served := make(chan error, 1)
		// The generation lasts, and can commit, until this function returns.
		generation.Start(func(assigned context.Context) {
			err := c.serve(fetching, assigned, generation, out)
			if err == nil {
				if fetching.Err() != nil {
					closeOut()
				}
				c.handOver(ctx, assigned, generation)
			}
			served <- err
		})
		if err := <-served; err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *Consumer) join(ctx context.Context, group *kafkago.ConsumerGroup) (generation *kafkago.Generation, err error) {
	err = flow.Retry(ctx, c.log, "cannot join the consumer group", func() error {
		generation, err = group.Next(ctx)
		// These are routine: a new cluster makes its coordinator on the first request.
		for tries := 0; tries < 20 && (errors.Is(err, kafkago.GroupCoordinatorNotAvailable) ||
			errors.Is(err, kafkago.NotCoordinatorForGroup) || errors.Is(err, kafkago.RebalanceInProgress)); tries++ {
			generation, err = group.Next(ctx)
		}
		return err
	})
	return generation, err
}

// serve fetches one generation's partitions until either context ends, which is no error.
func (c *Consumer) serve(ctx, assigned context.Context, generation *kafkago.Generation, out chan<- record.Batch) error {
	var committer sync.WaitGroup
	defer committer.Wait()
	ctx, stop := until(ctx, assigned)
	defer stop()

	var checkpoints map[record.Partition]record.Checkpoint
	err := flow.Retry(ctx, c.log, "cannot read the checkpoints", func() (err error) {
		checkpoints, err = c.config.Checkpoints(ctx)
		return err
	})
	if err == nil {
		c.offsets.resume(checkpoints)
		fetchers, fetching := errgroup.WithContext(ctx)
		partitions := 0
		for _, client := range c.clients {
			f := fetcher{client: client, log: c.log, offsets: c.offsets, out: out}
			for _, assignment := range generation.Assignments[client.Topic()] {
				partition := record.Partition{Topic: client.Topic(), ID: int32(assignment.ID)}
				f.cursors = append(f.cursors, &cursor{partition: partition, at: checkpoints[partition]})
			}
			partitions += len(f.cursors)
			fetchers.Go(func() error { return f.run(fetching) })
		}
		c.log.Info("joined the consumer group", zap.String("group", c.config.Group), zap.Int("partitions", partitions))
		committer.Go(func() { c.commitRegularly(ctx, generation) })
		err = fetchers.Wait()
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// handOver waits for what was sent to be stored, and commits it, so that the next owner of
// each partition does not score it again.
func (c *Consumer) handOver(ctx, assigned context.Context, generation *kafkago.Generation) {
	select {
	case <-c.offsets.settled():
	case <-ctx.Done():
		return
	case <-assigned.Done():
		select {
		case <-c.offsets.settled():
		case <-time.After(handoverTimeout):
		case <-ctx.Done():
			return
		}
	}
	c.commit(generation)
}

func (c *Consumer) commitRegularly(ctx context.Context, generation *kafkago.Generation) {
	ticker := time.NewTicker(commitInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			c.commit(generation)
		case <-ctx.Done():
			return
		}
	}
}

// commit only logs a failure, because nothing resumes from Kafka's offsets.
func (c *Consumer) commit(generation *kafkago.Generation) {
	err := c.offsets.commit(generation.Assignments, generation.CommitOffsets)
	if err != nil && !errors.Is(err, kafkago.RebalanceInProgress) {
		c.log.Warn("cannot commit the group's offsets", zap.Error(err))
	}
}

// until returns a context that ends with either of two.
func until(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	release := context.AfterFunc(other, cancel)
	return ctx, func() {
		release()
		cancel()
	}
}
