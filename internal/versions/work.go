package versions

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/store"
)

// checkInterval is how soon a process notices a promotion or a drop.
const checkInterval = time.Second

// Work is what the workflows of this package run on.
type Work struct {
	DB *store.DB
	// Pipeline needs no version: each workflow sets its own.
	Pipeline pipeline.Config
	Infer    infer.Config
	Log      *zap.Logger
	// Blocked, if set, is told why a worker may not write the active version, and nil once it may.
	Blocked func(why error)
}

// runWhile runs work, and ends its context once holds returns false. It asks every checkInterval.
func runWhile(ctx context.Context, holds func(context.Context) bool, work func(context.Context) error) error {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watcher.Go(func() {
		defer stop()
		for flow.Sleep(ctx, checkInterval) == nil {
			if !holds(ctx) {
				return
			}
		}
	})
	return work(ctx)
}

// retryOutages repeats a step for as long as a server is down.
func (w Work) retryOutages(ctx context.Context, step func() error) error {
	return flow.Retry(ctx, w.Log, "waiting for the servers", func() error { return UnlessOutage(step()) })
}

// UnlessOutage makes an error permanent, unless it says that Kafka or ClickHouse is down.
func UnlessOutage(err error) error {
	if err != nil && !store.Outage(err) && !kafka.Outage(err) {
		return flow.Permanent(err)
	}
	return err
}

func (w Work) history(ctx context.Context) (h store.History, _ error) {
	err := w.retryOutages(ctx, func() (err error) {
		h, err = w.DB.History(ctx)
		return err
	})
	return h, err
}

// appendEntry is [store.DB.Append], and waits out an outage.
func (w Work) appendEntry(
	ctx context.Context, decide func(store.History) (*store.Entry, error),
) (h store.History, _ error) {
	err := w.retryOutages(ctx, func() (err error) {
		h, err = w.DB.Append(ctx, decide)
		return err
	})
	return h, err
}

func (w Work) lags(ctx context.Context, version string) ([]pipeline.Lag, error) {
	var clients []*kafka.Client
	for _, topic := range w.Pipeline.Topics {
		clients = append(clients, topic.Client)
	}
	return pipeline.Lags(ctx, w.DB.Ledger(version), clients)
}
