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
			log.Warn(message, zap.Error(err), zap.Duration("retry_in", pause.Round(time.Millisecond)))
		}))
	return err
}

// Permanent marks an error that waiting will not mend.
func Permanent(err error) error { return backoff.Permanent(err) }
