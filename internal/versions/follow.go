package versions

import (
	"context"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/flow"
	"opine/internal/pipeline"
	"opine/internal/store"
)

// Follow runs the pipeline on the active version, whichever that becomes. It starts with a version
// and a scorer of its bundle, which it closes. A version is only ever written with its own bundle.
func (w Work) Follow(ctx context.Context, version store.Version, scorer *infer.Scorer) error {
	defer func() {
		if scorer != nil {
			scorer.Close()
		}
	}()
	for {
		var next store.Version
		err := runWhile(ctx, func(ctx context.Context) bool {
			if active, err := w.DB.ActiveVersion(ctx); err == nil && active != version {
				next = active
			}
			return next.ID == ""
		}, func(ctx context.Context) (err error) {
			if scorer == nil {
				if scorer, err = w.awaitBundle(ctx, version); err != nil {
					return err
				}
			}
			w.Pipeline.Version = version
			return pipeline.New(w.Pipeline, w.DB, scorer, w.Log).Run(ctx)
		})
		interrupted := errors.Is(err, context.Canceled) || errors.Is(err, pipeline.ErrStopped)
		switch {
		case ctx.Err() != nil && scorer == nil && !w.Pipeline.UntilIdle:
			return nil
		case ctx.Err() != nil || next.ID == "" || err != nil && !interrupted:
			return err
		}
		w.Log.Info("following the active version", zap.String("from", version.ID), zap.String("to", next.ID),
			zap.String("model", next.Model))
		if scorer != nil && next.Bundle != version.Bundle {
			scorer.Close() // First, since two models may not fit the device.
			scorer = nil
		}
		version = next
	}
}

// awaitBundle keeps a worker alive and unready for as long as it cannot load a version's bundle,
// so that a rollback finds it there.
func (w Work) awaitBundle(ctx context.Context, version store.Version) (scorer *infer.Scorer, _ error) {
	unready := func(why error) {
		if w.Pipeline.Monitor != nil {
			w.Pipeline.Monitor.Unready(why)
		}
	}
	unready(fmt.Errorf("loading the bundle of version %s", version.ID))
	err := flow.Retry(ctx, w.Log, "cannot load the active version's bundle", func() error {
		model, err := w.load(ctx, version)
		if err == nil {
			scorer = model.Scorer
			return nil
		}
		unready(err)
		if w.Pipeline.UntilIdle && !store.Outage(err) {
			return flow.Permanent(err)
		}
		return err
	})
	if ctx.Err() != nil && err != nil {
		err = ctx.Err()
	}
	return scorer, err
}
