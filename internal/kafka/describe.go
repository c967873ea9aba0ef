package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	kafkago "github.com/segmentio/kafka-go"
)

// Retention says when Kafka removes a topic's records.
type Retention struct {
	// A partition's oldest records go once they are older than Age, or it is larger than Bytes. Zero is no limit.
	Age   time.Duration
	Bytes int64
	// Compacted topics drop superseded records, and each tombstone once it is as old as Tombstones.
	Compacted  bool
	Tombstones time.Duration
}

// Retention reads the topic's settings, which takes the DescribeConfigs permission.
func (c *Client) Retention(ctx context.Context) (Retention, error) {
	response, err := c.client.DescribeConfigs(ctx,
		&kafkago.DescribeConfigsRequest{Resources: []kafkago.DescribeConfigRequestResource{{
			ResourceType: kafkago.ResourceTypeTopic, ResourceName: c.topic,
			ConfigNames: []string{"cleanup.policy", "retention.ms", "retention.bytes", "delete.retention.ms"},
		}}})
	settings := map[string]string{}
	for i := 0; err == nil && i < len(response.Resources); i++ {
		err = response.Resources[i].Error
		for _, entry := range response.Resources[i].ConfigEntries {
			settings[entry.ConfigName] = entry.ConfigValue
		}
	}
	if err != nil {
		return Retention{}, fmt.Errorf("read the settings of topic %s: %w", c.topic, err)
	}
	number := func(name string) int64 {
		n, _ := strconv.ParseInt(settings[name], 10, 64) // One that is missing is no limit, as -1 is.
		return max(n, 0)
	}
	const century = 100 * 365 * 24 * 3600 * 1000
	r := Retention{
		Compacted:  strings.Contains(settings["cleanup.policy"], "compact"),
		Tombstones: time.Duration(min(number("delete.retention.ms"), century)) * time.Millisecond,
	}
	if strings.Contains(settings["cleanup.policy"], "delete") {
		r.Bytes = number("retention.bytes")
		if number("retention.ms") < century {
			r.Age = time.Duration(number("retention.ms")) * time.Millisecond
		}
	}
	return r, nil
}

// Withheld reports whether an error of Retention means that the broker will never give the settings:
// the login may not see them, or the service has none.
func Withheld(err error) bool {
	_, answered := errors.AsType[kafkago.Error](err)
	return Refused(err) || answered && !Outage(err)
}

// DeleteGroup removes a consumer group, unless it is busy, which means that it still has members.
func (c *Client) DeleteGroup(ctx context.Context, group string) (busy bool, _ error) {
	response, err := c.client.DeleteGroups(ctx, &kafkago.DeleteGroupsRequest{GroupIDs: []string{group}})
	if err == nil {
		err = response.Errors[group]
	}
	busy = errors.Is(err, kafkago.NonEmptyGroup)
	if err == nil || busy || errors.Is(err, kafkago.GroupIdNotFound) {
		return busy, nil
	}
	return false, fmt.Errorf("delete group %s: %w", group, c.cluster.advise(err))
}

// MayConsume returns nil if the login may read the topic as a member of a group.
func (c *Client) MayConsume(ctx context.Context, group string) error {
	identity, err := c.Identity(ctx)
	if err == nil && !identity.MayRead {
		err = fmt.Errorf("read topic %s: %w", c.topic, c.cluster.advise(kafkago.TopicAuthorizationFailed))
	}
	if err != nil {
		return err
	}
	return c.MayJoin(ctx, group)
}

// MayJoin returns nil if the login may be a member of a group. It joins none.
func (c *Client) MayJoin(ctx context.Context, group string) error {
	found, err := c.client.FindCoordinator(ctx, &kafkago.FindCoordinatorRequest{Key: group})
	if err == nil {
		err = found.Error
	}
	if err == nil {
		// Permission is checked before membership, so a heartbeat under a made-up member id shows it.
		var beat *kafkago.HeartbeatResponse
		if beat, err = c.client.Heartbeat(ctx,
			&kafkago.HeartbeatRequest{GroupID: group, MemberID: "opine-doctor"}); err == nil {
			err = beat.Error
		}
	}
	if _, answered := errors.AsType[kafkago.Error](err); err == nil || answered && !Refused(err) {
		return nil
	}
	return fmt.Errorf("join group %s: %w", group, c.cluster.advise(err))
}
