package versions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/store"
)

// Follow runs the pipeline on the active version, whichever that becomes. It starts with a version
// and a scorer of its bundle, which it closes. A version is only ever written with its own bundle and settings.
func (w Work) Follow(ctx context.Context, version store.Version, scorer *infer.Scorer) error {
	defer func() {
		if scorer != nil {
			scorer.Close()
		}
	}()
	for {
		var next store.Version
		var compared atomic.Pointer[Pins] // With this worker's settings.
		err := runWhile(ctx, func(ctx context.Context) bool {
			if active, err := w.DB.ActiveVersion(ctx); err == nil && active != version {
				next = active
			} else if w.pinsChanged(ctx, version, compared.Load()) {
				next = version
			}
			return next.ID == ""
		}, func(ctx context.Context) (err error) {
			if err := w.awaitSettings(ctx, version, &compared); err != nil {
				return err
			}
			if scorer == nil {
				if scorer, err = w.awaitBundle(ctx, version); err != nil {
					return err
				}
			}
			w.blocked(nil)
			w.Pipeline.Version = version
			return pipeline.New(w.Pipeline, w.DB, scorer, w.Log).Run(ctx)
		})
		interrupted := errors.Is(err, context.Canceled) || errors.Is(err, pipeline.ErrStopped)
		switch {
		case ctx.Err() != nil && (scorer == nil || errors.Is(err, context.Canceled)) && !w.Pipeline.UntilIdle:
			return nil
		case ctx.Err() != nil || next.ID == "" || err != nil && !interrupted:
			return err
		case next == version:
			continue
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

// awaitSettings returns once a version has pinned this worker's settings. If it has others, the worker stays
// alive and unready until ctx ends, so that a rollback finds it there.
func (w Work) awaitSettings(ctx context.Context, version store.Version, compared *atomic.Pointer[Pins]) error {
	w.unready(fmt.Errorf("comparing its settings with those of version %s", version.ID))
	var refusal error
	err := flow.Retry(ctx, w.Log, "cannot compare the settings with the active version's", func() error {
		pins, err := w.pin(ctx, version.ID, true)
		if refusal = nil; errors.Is(err, errOtherSettings) {
			refusal, err = err, nil
		}
		if err == nil {
			compared.Store(&pins)
		} else if w.Pipeline.UntilIdle && (store.Refused(err) || kafka.Refused(err)) {
			return flow.Permanent(err)
		}
		return err
	})
	if err != nil || refusal == nil || w.Pipeline.UntilIdle {
		return cmp.Or(ctx.Err(), err, refusal)
	}
	w.unready(refusal)
	w.blocked(refusal)
	for {
		w.Log.Error("writing nothing to the active version", zap.Error(refusal))
		if err := flow.Sleep(ctx, time.Minute); err != nil {
			return err
		}
	}
}

// pinsChanged reports whether a version's pins are no longer those that were compared, if any were.
// Another worker may have mended a mapping, or won the race to pin one.
func (w Work) pinsChanged(ctx context.Context, version store.Version, compared *Pins) bool {
	if compared == nil {
		return false
	}
	pins, err := ReadPins(ctx, w.DB, version.ID)
	return err == nil && (pins.Number != compared.Number || pins.Number > 0 && !reflect.DeepEqual(pins, *compared))
}

func (w Work) unready(why error) {
	if w.Pipeline.Monitor != nil {
		w.Pipeline.Monitor.Unready(why)
	}
}

func (w Work) blocked(why error) {
	if w.Blocked != nil {
		w.Blocked(why)
	}
}

// awaitBundle keeps a worker alive and unready for as long as it cannot load a version's bundle,
// so that a rollback finds it there.
func (w Work) awaitBundle(ctx context.Context, version store.Version) (scorer *infer.Scorer, _ error) {
	w.unready(fmt.Errorf("loading the bundle of version %s", version.ID))
	err := flow.Retry(ctx, w.Log, "cannot load the active version's bundle", func() error {
		model, err := w.load(ctx, version)
		if err == nil {
			scorer = model.Scorer
			return nil
		}
		w.unready(err)
		w.blocked(err)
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
