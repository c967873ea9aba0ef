// Package consumer reads topics as a member of a consumer group. It is a stage of opine's
// pipeline, and not meant for other programs.
package consumer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
)

const commitInterval = time.Second

// Config holds a Consumer's settings.
type Config struct {
	// Group is the consumer group, which shares out the partitions.
	Group string
	// Ledger has the checkpoints at which partitions resume. One that it lacks is read from its start.
	// The group's offsets in Kafka only follow these, for tools that show lag.
	Ledger store.Ledger
	// SessionTimeout is how long the partitions of a killed worker wait for another, by default 10 s.
	SessionTimeout time.Duration
	// AcceptTopicIDs are topics that replace one of the same name, and have its records at its offsets.
	AcceptTopicIDs []string
	// Paused, if not nil, says which partitions not to fetch from for now.
	Paused func(record.Partition) bool
}

// Consumer fetches the records of the partitions that its group assigns to it.
type Consumer struct {
	config   Config
	clients  []*kafka.Client
	log      *zap.Logger
	offsets  *offsets
	sharing  sharing
	draining context.Context
	drain    func()
	assigned atomic.Pointer[[]record.Partition]
}

// New returns a Consumer of the clients' topics, of which there must be at least one, all in one cluster.
func New(config Config, clients []*kafka.Client, log *zap.Logger) *Consumer {
	config.SessionTimeout = cmp.Or(config.SessionTimeout, 10*time.Second)
	if config.Paused == nil {
		config.Paused = func(record.Partition) bool { return false }
	}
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
	fetching, stop := untilEither(ctx, c.draining)
	defer stop()

	var topics []string
	for _, client := range c.clients {
		topics = append(topics, client.Topic())
	}
	c.sharing.missing = func() error { return c.missingTopic(context.WithoutCancel(ctx)) }
	group, err := c.clients[0].Join(kafkago.ConsumerGroupConfig{
		ID:                c.config.Group,
		Topics:            topics,
		GroupBalancers:    []kafkago.GroupBalancer{&c.sharing},
		SessionTimeout:    c.config.SessionTimeout,
		HeartbeatInterval: c.config.SessionTimeout / 10,
		JoinGroupBackoff:  250 * time.Millisecond,
	})
	if err != nil {
		return err
	}
	defer group.Close()

	for fetching.Err() == nil {
		generation, err := c.join(fetching, group)
		if fetching.Err() != nil {
			break
		}
		if err != nil {
			return err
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
			errors.Is(err, kafkago.GroupLoadInProgress) || errors.Is(err, kafkago.NotCoordinatorForGroup) ||
			errors.Is(err, kafkago.RebalanceInProgress)); tries++ {
			generation, err = group.Next(ctx)
		}
		if errors.Is(err, kafka.ErrNoTopic) {
			return errors.Unwrap(err) // Without kafka-go's words about the balancer.
		}
		if errors.Is(err, kafkago.InvalidSessionTimeout) {
			return flow.Permanent(fmt.Errorf("join group %s: %w\nTry: another --session-timeout", c.config.Group, err))
		}
		return err
	})
	return generation, err
}

// serve fetches one generation's partitions until either context ends or the topics have other partitions,
// which is no error.
func (c *Consumer) serve(ctx, assigned context.Context, generation *kafkago.Generation, out chan<- record.Batch) error {
	var committer sync.WaitGroup
	defer committer.Wait()
	ctx, stop := untilEither(ctx, assigned)
	defer stop()

	var partitions []record.Partition
	for topic, assignments := range generation.Assignments {
		for _, assignment := range assignments {
			partitions = append(partitions, record.Partition{Topic: topic, ID: int32(assignment.ID)})
		}
	}
	c.assigned.Store(&partitions)
	defer c.assigned.Store(nil)
	c.log.Info("joined the consumer group", zap.String("group", c.config.Group), zap.Int("partitions", len(partitions)))
	committer.Go(func() { c.commitRegularly(ctx, generation) })
	for {
		err := c.read(ctx, partitions, out)
		if errors.Is(err, errBehind) {
			// Wait for the batches in flight. Acknowledged after a new start, they would look lost again.
			select {
			case <-c.offsets.allStored():
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil || errors.Is(err, errPartitionsChanged) {
			return nil
		}
		if !errors.Is(err, errBehind) {
			return err
		}
	}
}

// Partitions returns those that are assigned to this member, and whether it is one.
func (c *Consumer) Partitions() ([]record.Partition, bool) {
	if partitions := c.assigned.Load(); partitions != nil {
		return *partitions, true
	}
	return nil, false
}

// handOver waits for what was sent to be stored, and commits it, so that the next owner of
// each partition does not score it again. A rebalance waits for less than a session, since
// heartbeats stop meanwhile. What is left gets scored twice, harmlessly.
func (c *Consumer) handOver(ctx, assigned context.Context, generation *kafkago.Generation) {
	select {
	case <-c.offsets.allStored():
	case <-ctx.Done():
		return
	case <-assigned.Done():
		select {
		case <-c.offsets.allStored():
		case <-time.After(c.config.SessionTimeout * 7 / 10):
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

// untilEither returns a context that ends with either of two.
func untilEither(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	release := context.AfterFunc(other, cancel)
	return ctx, func() {
		release()
		cancel()
	}
}
