// Package kafka connects to a cluster, inspects and creates topics, and fetches from and produces to them.
package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"

	"opine/internal/manual"
	"opine/internal/record"
)

const (
	clientID       = "opine"
	requestTimeout = 15 * time.Second
)

// DefaultPartitions is how many partitions opine gives a topic of reviews or results that it creates.
const DefaultPartitions = 12

// ErrNoTopic means that the cluster answered, and has no such topic.
var ErrNoTopic = manual.See(manual.NoTopic, errors.New("the topic does not exist"))

// Cluster says how to reach Kafka.
type Cluster struct {
	Brokers []string
	// TLS and SASL may be nil.
	TLS  *tls.Config
	SASL sasl.Mechanism
}

// Client talks to one cluster about one topic. It connects when it is first used.
type Client struct {
	cluster   Cluster
	topic     string
	transport transport
	client    *kafkago.Client
	// uncompressed is set once a broker has refused compressed records.
	uncompressed atomic.Bool
}

// New returns a client for the topic.
func New(cluster Cluster, topic string) *Client {
	transport := newTransport(cluster, topic)
	return &Client{
		cluster:   cluster,
		topic:     topic,
		transport: transport,
		client: &kafkago.Client{
			Addr: kafkago.TCP(cluster.Brokers...), Transport: transport, Timeout: requestTimeout,
		},
	}
}

// Topic returns the topic's name.
func (c *Client) Topic() string { return c.topic }

// Close drops the connections.
func (c *Client) Close() { c.transport.forget() }

// Extent is the offsets that a partition holds. End is exclusive, and stops at an open transaction.
type Extent struct{ Start, End int64 }

// Extents returns what each partition holds.
func (c *Client) Extents(ctx context.Context) (map[record.Partition]Extent, error) {
	leaders, err := c.Leaders(ctx)
	if err != nil {
		return nil, err
	}
	var asked []kafkago.OffsetRequest
	for id := range leaders {
		asked = append(asked, kafkago.FirstOffsetOf(int(id)), kafkago.LastOffsetOf(int(id)))
	}
	response, err := c.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{
		Topics:         map[string][]kafkago.OffsetRequest{c.topic: asked},
		IsolationLevel: kafkago.ReadCommitted,
	})
	if err != nil {
		return nil, fmt.Errorf("list the offsets of topic %s: %w", c.topic, err)
	}
	extents := map[record.Partition]Extent{}
	for _, p := range response.Topics[c.topic] {
		partition := record.Partition{Topic: c.topic, ID: int32(p.Partition)}
		if p.Error != nil {
			return nil, fmt.Errorf("list the offsets of %s: %w", partition, p.Error)
		}
		extents[partition] = Extent{Start: p.FirstOffset, End: p.LastOffset}
	}
	return extents, nil
}

// EnsureTopic creates the topic if it is missing, and waits until it can be written to.
func (c *Client) EnsureTopic(ctx context.Context, partitions int) error {
	if _, err := c.Leaders(ctx); !errors.Is(err, ErrNoTopic) {
		return err
	}
	response, err := c.client.CreateTopics(ctx, &kafkago.CreateTopicsRequest{
		Topics: []kafkago.TopicConfig{{Topic: c.topic, NumPartitions: partitions, ReplicationFactor: -1}},
	})
	if err == nil {
		err = response.Errors[c.topic]
	}
	if err != nil && !errors.Is(err, kafkago.TopicAlreadyExists) {
		return fmt.Errorf("create topic %s: %w", c.topic, err)
	}
	for deadline := time.Now().Add(requestTimeout); ; time.Sleep(50 * time.Millisecond) {
		if _, err := c.Extents(ctx); err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}

// DeleteTopic removes the topic, if it is there.
func (c *Client) DeleteTopic(ctx context.Context) error {
	response, err := c.client.DeleteTopics(ctx, &kafkago.DeleteTopicsRequest{Topics: []string{c.topic}})
	if err == nil {
		err = response.Errors[c.topic]
	}
	if err != nil && !errors.Is(err, kafkago.UnknownTopicOrPartition) {
		return fmt.Errorf("delete topic %s: %w", c.topic, err)
	}
	return nil
}

// Join starts membership of a consumer group on the topics that config names, in the client's cluster.
func (c *Client) Join(config kafkago.ConsumerGroupConfig) (*kafkago.ConsumerGroup, error) {
	config.Brokers = c.cluster.Brokers
	config.Dialer = &kafkago.Dialer{
		ClientID: clientID, Timeout: requestTimeout, TLS: c.cluster.TLS, SASLMechanism: c.cluster.SASL,
	}
	return kafkago.NewConsumerGroup(config)
}
