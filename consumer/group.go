package consumer

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/flow"
	"opine/internal/kafka"
)

// partitionInterval is how often the group's leader looks for new partitions.
const partitionInterval = 2 * time.Second

var errPartitionsChanged = errors.New("the topics have other partitions than were shared out")

// sharing is evenBalancer with a watch on the topics. It stands in for kafka-go's watch, which misses a change
// between the sharing and its own first look, and asks about topics in a way that creates a deleted one.
type sharing struct {
	evenBalancer
	// missing returns an error if a topic does not exist.
	missing func() error
	// shared has the number of partitions of each topic, if this member shared them out. Otherwise it is nil.
	shared atomic.Pointer[map[string]int]
}

// UserData is called before each try to join. It holds that back while a topic is missing, since kafka-go would
// then share out no partition of any topic, or have the broker create it.
func (s *sharing) UserData() ([]byte, error) {
	s.shared.Store(nil)
	return nil, s.missing()
}

func (s *sharing) AssignGroups(
	members []kafkago.GroupMember,
	partitions []kafkago.Partition,
) kafkago.GroupMemberAssignments {
	shared := map[string]int{}
	for _, p := range partitions {
		shared[p.Topic]++
	}
	s.shared.Store(&shared)
	return s.evenBalancer.AssignGroups(members, partitions)
}

// missingTopic returns the error of a topic that does not exist. Joining reports any other fault itself.
func (c *Consumer) missingTopic(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, c.config.SessionTimeout/5) // The group may be waiting for this member.
	defer cancel()
	for _, client := range c.clients {
		if _, err := client.Identity(ctx); errors.Is(err, kafka.ErrNoTopic) {
			return err
		} else if err != nil {
			break
		}
	}
	return nil
}

// watchPartitions returns errPartitionsChanged when the group must share them out again.
// Only its leader can tell, and the others follow when it joins again.
func (c *Consumer) watchPartitions(ctx context.Context) error {
	shared := c.sharing.shared.Load()
	for shared != nil && flow.Sleep(ctx, partitionInterval) == nil {
		changed, known := false, true
		for _, client := range c.clients {
			leaders, err := client.Leaders(ctx) // The topic's fetcher reports an error.
			changed, known = changed || len(leaders) != (*shared)[client.Topic()], known && err == nil
		}
		if changed && known {
			return errPartitionsChanged
		}
	}
	return ctx.Err()
}
