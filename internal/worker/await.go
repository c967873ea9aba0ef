package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/source/wire"
	"opine/internal/store"
)

// awaitServers repeats start until it succeeds. After the start timeout it gives the last failure as the cause.
func (w *Worker) awaitServers(ctx context.Context, start func(context.Context) error) error {
	starting, cancel := context.WithTimeout(ctx, w.config.StartTimeout)
	defer cancel()
	var cause error
	err := flow.Retry(starting, w.log, "waiting for the servers", func() error {
		err := start(starting)
		if cause == nil || starting.Err() == nil { // A try that the timeout cut short says nothing new.
			cause = err
		}
		return err
	})
	if err != nil && errors.Is(err, starting.Err()) {
		return fmt.Errorf("gave up after %s: %w", w.config.StartTimeout, cmp.Or(cause, err))
	}
	return err
}

// reachServers asks each server once. A refused login or an untrusted certificate is a permanent error.
func (w *Worker) reachServers(ctx context.Context) error {
	err := w.db.Reach(ctx)
	if err == nil {
		_, err = w.client(w.config.Topics[0].Name).Leaders(ctx)
	}
	if errors.Is(err, kafka.ErrNoTopic) { // Kafka has answered, and awaitTopics deals with the topic.
		err = nil
	}
	if err == nil && w.config.Registry != nil {
		err = w.config.Registry.Reach(ctx)
	}
	if store.Refused(err) || kafka.Refused(err) || errors.Is(err, wire.ErrRefused) {
		return flow.Permanent(err)
	}
	return err
}

// awaitTopics returns once the topics exist, and the login may read them as the version's consumer group.
// With mustExist, a missing topic is an error and is not waited for.
func (w *Worker) awaitTopics(ctx context.Context, version store.Version, mustExist bool) error {
	for _, topic := range w.config.Topics {
		// A backfill's live topic need not be read here, but a typo in its name would keep their ids apart.
		for _, name := range slices.Compact([]string{topic.Name, topic.Live()}) {
			if err := w.awaitTopic(ctx, w.client(name), mustExist); err != nil {
				return err
			}
		}
		err := w.client(topic.Name).MayConsume(ctx, version.Group(w.config.Pipeline.GroupPrefix))
		if kafka.Refused(err) {
			return err
		}
	}
	return nil
}

// awaitTopic never creates the topic, because a worker needs only to read, and the name may be a typo.
func (w *Worker) awaitTopic(ctx context.Context, client *kafka.Client, mustExist bool) error {
	return flow.Retry(ctx, w.log, "waiting for the topic", func() error {
		_, err := client.Leaders(ctx)
		if mustExist && errors.Is(err, kafka.ErrNoTopic) || kafka.Refused(err) {
			return flow.Permanent(AdviseTopic(err))
		}
		return AdviseTopic(err)
	})
}

// AdviseTopic adds the way out to an error that says a topic is missing. It returns any other error as it is.
func AdviseTopic(err error) error {
	if errors.Is(err, kafka.ErrNoTopic) {
		return fmt.Errorf("%w\nTry: opine publish FILE, or name another with --topic", err)
	}
	return err
}
