package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	kafkago "github.com/segmentio/kafka-go"
)

// embeddedRack is what the embedded broker always gives in its metadata. Its settings have the one that was set.
const embeddedRack = "krack"

// Rack returns the broker.rack of a cluster that is one broker. It is empty for a larger cluster.
func (c *Client) Rack(ctx context.Context) (rack string, _ error) {
	metadata, err := c.client.Metadata(ctx, &kafkago.MetadataRequest{Topics: []string{c.topic}})
	if err != nil {
		return "", fmt.Errorf("reach Kafka at %s: %w", c.client.Addr, c.cluster.advise(err))
	}
	if len(metadata.Brokers) != 1 {
		return "", nil
	}
	if rack = metadata.Brokers[0].Rack; rack != embeddedRack {
		return rack, nil
	}
	response, err := c.client.DescribeConfigs(ctx,
		&kafkago.DescribeConfigsRequest{Resources: []kafkago.DescribeConfigRequestResource{{
			ResourceType: kafkago.ResourceTypeBroker, ResourceName: strconv.Itoa(metadata.Brokers[0].ID),
			ConfigNames: []string{"broker.rack"},
		}}})
	if err != nil {
		return "", fmt.Errorf("read the broker's settings: %w", err)
	}
	for _, resource := range response.Resources {
		for _, entry := range resource.ConfigEntries {
			rack = entry.ConfigValue
		}
	}
	return rack, nil
}

// EnsureLasting creates the topic if it is missing, with one partition that keeps every record for ever.
func (c *Client) EnsureLasting(ctx context.Context) error {
	if _, err := c.Leaders(ctx); !errors.Is(err, ErrNoTopic) {
		return err
	}
	response, err := c.client.CreateTopics(ctx, &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{{
		Topic: c.topic, NumPartitions: 1, ReplicationFactor: -1,
		ConfigEntries: []kafkago.ConfigEntry{
			{ConfigName: "cleanup.policy", ConfigValue: "delete"},
			{ConfigName: "retention.ms", ConfigValue: "-1"},
			{ConfigName: "retention.bytes", ConfigValue: "-1"},
		},
	}}})
	if err == nil {
		err = response.Errors[c.topic]
	}
	if err != nil && !errors.Is(err, kafkago.TopicAlreadyExists) {
		return fmt.Errorf("create topic %s: %w", c.topic, err)
	}
	return c.EnsureTopic(ctx, 1) // It waits until the topic can be written to.
}
