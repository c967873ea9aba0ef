package kafka

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/apiversions"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"github.com/twmb/franz-go/pkg/kmsg"

	"opine/internal/manual"
)

// versionWithID is the first version of a request for metadata whose answer has a topic's id. kafka-go stops at 8.
const versionWithID = 10

// Identity tells a topic from another of the same name, and says what the login may do with it.
type Identity struct {
	// ID is as Kafka's tools print it. Brokers before 2.8 give none, and nor does Event Hubs.
	ID                string
	MayRead, MayWrite bool
}

// Identity asks a broker about the topic.
func (c *Client) Identity(ctx context.Context) (Identity, error) {
	topic, err := c.lookUp(ctx)
	if err != nil {
		return Identity{}, err
	}
	may := func(operation kmsg.ACLOperation) bool { // A broker that does not say gives a negative number.
		return topic.AuthorizedOperations < 0 || topic.AuthorizedOperations&(1<<operation) != 0
	}
	identity := Identity{MayRead: may(kmsg.ACLOperationRead), MayWrite: may(kmsg.ACLOperationWrite)}
	if topic.TopicID != [16]byte{} {
		identity.ID = base64.RawURLEncoding.EncodeToString(topic.TopicID[:])
	}
	return identity, nil
}

// Replaced is the error for a topic that is not the one that was read under its name.
func Replaced(topic, was, is string) error {
	return manual.See(manual.RecordsLost, fmt.Errorf("topic %s was deleted and created again: "+
		"its id was %s and is %s, so the checkpoints do not hold\n"+
		"Try: a topic of another name, or another database in --clickhouse. "+
		"If it is a copy with the same offsets, opine run --accept-topic-id=%s",
		topic, was, is, is))
}

// Leaders asks a broker which one leads each partition. It gives -1 for a partition that has no leader.
// Later requests go to those leaders.
func (c *Client) Leaders(ctx context.Context) (map[int32]int, error) {
	topic, err := c.lookUp(ctx)
	if err != nil {
		return nil, err
	}
	leaders := map[int32]int{}
	for _, p := range topic.Partitions {
		leaders[p.Partition] = int(p.Leader)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	layout, err := c.transport.layout(ctx, c.client.Addr)
	if err != nil || len(layout.Topics) != 1 || len(layout.Topics[0].Partitions) != len(leaders) ||
		slices.ContainsFunc(layout.Topics[0].Partitions, func(p metadata.ResponsePartition) bool {
			return int(p.LeaderID) != leaders[p.PartitionIndex]
		}) {
		c.transport.forget()
	}
	return leaders, nil
}

// lookUp returns the topic as a broker knows it now. It never creates it.
func (c *Client) lookUp(ctx context.Context) (topic kmsg.MetadataResponseTopic, _ error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	response, err := c.transport.RoundTrip(ctx, c.client.Addr, &topicRequest{topic: c.topic})
	if err != nil {
		return topic, fmt.Errorf("reach Kafka at %s: %w", c.client.Addr, c.cluster.advise(err))
	}
	if topics := response.(rawResponse).Response.(*kmsg.MetadataResponse).Topics; len(topics) > 0 {
		topic = topics[0]
	}
	if topic.ErrorCode != 0 {
		err = kafkago.Error(topic.ErrorCode)
	}
	if errors.Is(err, kafkago.UnknownTopicOrPartition) || err == nil && len(topic.Partitions) == 0 {
		err = ErrNoTopic
	}
	if err != nil {
		return topic, fmt.Errorf("look up topic %s: %w", c.topic, c.cluster.advise(err))
	}
	return topic, nil
}

// topicRequest asks for a topic's metadata, with its id and permissions if the broker can give those.
type topicRequest struct {
	raw
	topic string
}

func (*topicRequest) ApiKey() protocol.ApiKey { return protocol.Metadata } //nolint:revive // kafka-go's name.

func (r *topicRequest) RawExchange(conn io.ReadWriter) (protocol.Message, error) {
	request := &kmsg.MetadataRequest{
		Version: r.version, Topics: []kmsg.MetadataRequestTopic{{Topic: &r.topic}},
		IncludeTopicAuthorizedOperations: true,
	}
	if r.version == protocol.Metadata.MaxVersion() { // The broker may know later ones.
		known, err := protocol.RoundTrip(conn, 0, 0, clientID, &apiversions.Request{})
		if err != nil {
			return nil, err
		}
		for _, api := range known.(*apiversions.Response).ApiKeys {
			if api.ApiKey == request.Key() {
				request.Version = min(api.MaxVersion, versionWithID)
			}
		}
	}
	_, err := conn.Write(kmsg.NewRequestFormatter(kmsg.FormatterClientID(clientID)).AppendRequest(nil, request, 0))
	if err != nil {
		return nil, err
	}
	return receive(conn, request.ResponseKind())
}
