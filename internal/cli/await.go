package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/source/wire"
	"opine/internal/store"
)

// awaitTopics returns once the topics exist, and the login may read them for a version.
func (a *app) awaitTopics(ctx context.Context, o runOptions, clients clients, version store.Version, mustExist bool) error {
	for _, plan := range o.topics {
		// A backfill's live topic need not be read here, but a typo in its name would keep their ids apart.
		for _, name := range slices.Compact([]string{plan.name, plan.idsOf()}) {
			if err := a.awaitTopic(ctx, clients[name], mustExist); err != nil {
				return err
			}
		}
		if err := clients[plan.name].MayConsume(ctx, version.Group(o.GroupPrefix)); kafka.Refused(err) {
			return err
		}
	}
	return nil
}

// awaitServers repeats start while servers are not up yet, and then gives the last failure as the cause.
func (a *app) awaitServers(ctx context.Context, timeout time.Duration, start func(context.Context) error) error {
	starting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var cause error
	err := flow.Retry(starting, a.log, "waiting for the servers", func() error {
		err := start(starting)
		if cause == nil || starting.Err() == nil {
			cause = err
		}
		return err
	})
	if err != nil && errors.Is(err, starting.Err()) {
		return fmt.Errorf("gave up after %s: %w", timeout, cmp.Or(cause, err))
	}
	return err
}

// reach fails for good if a server refuses the login or its certificate is not trusted.
func reach(ctx context.Context, o runOptions, db *store.DB) error {
	err := db.Reach(ctx)
	if err == nil {
		if _, err = o.Topics[0].Client.Leaders(ctx); errors.Is(err, kafka.ErrNoTopic) {
			err = nil
		}
	}
	if err == nil && o.registry != nil {
		err = o.registry.Reach(ctx)
	}
	if store.Refused(err) || kafka.Refused(err) || errors.Is(err, wire.ErrRefused) {
		return flow.Permanent(err)
	}
	return err
}

// awaitTopic never creates the topic, because a worker needs only to read, and the name may be a typo.
func (a *app) awaitTopic(ctx context.Context, client *kafka.Client, mustExist bool) error {
	return flow.Retry(ctx, a.log, "waiting for the topic", func() error {
		_, err := client.Leaders(ctx)
		if mustExist && errors.Is(err, kafka.ErrNoTopic) {
			return flow.Permanent(adviseTopic(err))
		} else if kafka.Refused(err) {
			return flow.Permanent(err)
		}
		return err
	})
}

// adviseTopic adds the way out to an error that says a topic is missing.
func adviseTopic(err error) error {
	if errors.Is(err, kafka.ErrNoTopic) {
		return fmt.Errorf("%w\nTry: opine publish FILE, or name another with --topic", err)
	}
	return err
}
