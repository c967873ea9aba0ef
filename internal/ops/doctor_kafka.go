package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"opine/internal/kafka"
	"opine/internal/manual"
	"opine/internal/pipeline"
	"opine/internal/store"
)

const aclFix = "give the login the ACLs that opine needs"

// lacksACL is the error of a login that may not do something.
func lacksACL(doing string) error {
	return manual.See(manual.KafkaLogin, fmt.Errorf("the login may not %s\nTry: %s", doing, aclFix))
}

func (d Doctor) checkKafka(ctx context.Context, version store.Version) {
	if len(d.Read) == 0 ||
		!d.Check(ctx, "brokers", "check that they run, and --brokers", func(ctx context.Context) (string, error) {
			_, err := d.Read[0].Leaders(ctx)
			if errors.Is(err, kafka.ErrNoTopic) {
				err = nil
			}
			return "they answer, and accept the login", err
		}) {
		return
	}
	for _, client := range d.Read {
		if d.Check(ctx, "topic "+client.Topic(),
			"opine publish FILE, or name another with --topic", func(ctx context.Context) (string, error) {
				return d.checkTopic(ctx, client, version)
			}) {
			d.Check(ctx, "retention of "+client.Topic(),
				"set the topic's retention.ms and retention.bytes to -1, or compact it",
				func(ctx context.Context) (string, error) {
					return checkRetention(ctx, client)
				})
		}
	}
	for _, client := range d.Written {
		d.Check(ctx, "topic "+client.Topic(), aclFix, func(ctx context.Context) (string, error) {
			identity, err := client.Identity(ctx)
			if errors.Is(err, kafka.ErrNoTopic) {
				err = warnf("it does not exist\nTry: create it. opine run does so itself, if the login may")
			} else if err == nil && !identity.MayWrite {
				err = lacksACL("write to it")
			}
			return "the login may write to it", err
		})
	}
	if version.ID != "" {
		// These ignore the check's timeout, since they may read a whole topic.
		d.Check(ctx, "mapping", "", func(context.Context) (string, error) {
			return "these settings may write version " + version.ID, d.Work.CheckSettings(ctx, version.ID)
		})
		d.Check(ctx, "erasures in Kafka", "opine erase --again", func(context.Context) (string, error) {
			return d.checkErasuresInKafka(ctx, version)
		})
	}
	d.Check(ctx, "consumer group", aclFix, func(ctx context.Context) (string, error) {
		group := version.Group(d.GroupPrefix)
		if version.ID == "" {
			group = d.GroupPrefix + "-"
		}
		return "the login may join " + group, d.Read[0].MayJoin(ctx, group)
	})
}

func (d Doctor) checkTopic(ctx context.Context, client *kafka.Client, version store.Version) (string, error) {
	identity, err := client.Identity(ctx)
	if err != nil {
		return "", err
	}
	if !identity.MayRead {
		return "", lacksACL("read it")
	}
	extents, err := client.Extents(ctx)
	if err != nil {
		return "", fmt.Errorf(
			"%w\nTry: check that each partition has a leader, whose advertised address this machine can reach", err)
	}
	detail := fmt.Sprintf("the login may read it, and its partitions number %d", len(extents))
	if version.ID == "" {
		return detail, nil
	}
	ledger := d.DB.Ledger(version.ID)
	known, _, err := ledger.TopicID(ctx, client.Topic())
	if err != nil {
		return "", err
	}
	lags, err := pipeline.Lags(ctx, ledger, []*kafka.Client{client})
	started := slices.ContainsFunc(lags, func(lag pipeline.Lag) bool { return lag.Next > 0 })
	if started && known != "" && identity.ID != "" && known != identity.ID &&
		!slices.Contains(d.AcceptTopicIDs, identity.ID) {
		return "", kafka.Replaced(client.Topic(), known, identity.ID)
	}
	for _, lag := range lags {
		if lag.Next < lag.Start {
			return "", warning{manual.See(manual.RecordsLost, fmt.Errorf(
				"%d unread records of %s are gone from Kafka\nTry: start a worker, and publish those reviews again",
				lag.Start-lag.Next, lag.Partition))}
		}
	}
	return detail, err
}

func checkRetention(ctx context.Context, client *kafka.Client) (string, error) {
	retention, err := client.Retention(ctx)
	if kafka.Refused(err) {
		return "", warning{lacksACL("read the topic's settings")}
	}
	if err != nil {
		return "", err
	}
	extents, err := client.Extents(ctx)
	var gone int64
	for _, extent := range extents {
		gone += extent.Start
	}
	var losses []string
	if retention.Age > 0 {
		losses = append(losses, "records go after "+span(retention.Age))
	}
	if retention.Bytes > 0 {
		losses = append(losses, fmt.Sprintf("a partition keeps %d bytes", retention.Bytes))
	}
	if gone > 0 && (!retention.Compacted || len(losses) > 0) {
		losses = append(losses, fmt.Sprintf("%d are gone", gone))
	}
	switch {
	case len(losses) > 0:
		return "", warnf("%s, so a replay from the topic would be incomplete", strings.Join(losses, " and "))
	case retention.Compacted:
		return "it keeps each review's last record; workers must not be away for over " +
			span(retention.Tombstones), err
	}
	return "it keeps every record", err
}

func span(d time.Duration) string {
	if days := d.Hours() / 24; days >= 2 {
		return fmt.Sprintf("%.0f days", days)
	}
	return d.String()
}
