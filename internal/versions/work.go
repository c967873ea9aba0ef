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

// logInterval is how soon a process notices a promotion or a drop.
const logInterval = time.Second

// Work is what the workflows of this package run on.
type Work struct {
	DB *store.DB
	// Pipeline has all but the version.
	Pipeline pipeline.Config
	Infer    infer.Config
	Log      *zap.Logger
}

// during runs work, and ends its context once a regular check fails.
func during(ctx context.Context, holds func(context.Context) bool, work func(context.Context) error) error {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watcher.Go(func() {
		defer stop()
		for flow.Sleep(ctx, logInterval) == nil {
			if !holds(ctx) {
				return
			}
		}
	})
	return work(ctx)
}

// persist repeats a step for as long as a server is down.
func (w Work) persist(ctx context.Context, step func() error) error {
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
	err := w.persist(ctx, func() (err error) {
		h, err = w.DB.History(ctx)
		return err
	})
	return h, err
}

func (w Work) append(ctx context.Context, decide func(store.History) (*store.Entry, error)) (h store.History, _ error) {
	err := w.persist(ctx, func() (err error) {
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
