// Package flow is how the stages wait: for room in a queue, and for an outage to end.
package flow

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"
)

// Retry calls try until it succeeds, returns a Permanent error, or ctx ends.
// Each failure is logged with the given message.
func Retry(ctx context.Context, log *zap.Logger, message string, try func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 250*time.Millisecond, 5*time.Second
	_, err := backoff.Retry(ctx,
		func() (struct{}, error) { return struct{}{}, try() },
		backoff.WithBackOff(pauses),
		backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, pause time.Duration) {
			if observe, ok := ctx.Value(observerKey{}).(func(string)); ok {
				observe(message)
			}
			log.Warn(message, zap.Error(err), zap.Duration("retry_in", pause.Round(time.Millisecond)))
		}))
	return err
}

type observerKey struct{}

// Observe returns a context under which each failure in Retry is also told to observe, by its message.
func Observe(ctx context.Context, observe func(message string)) context.Context {
	return context.WithValue(ctx, observerKey{}, observe)
}

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Permanent marks an error that waiting will not mend.
func Permanent(err error) error { return backoff.Permanent(err) }
