package versions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/pipeline"
	"opine/internal/store"
)

// Promote lets a version catch up, checks it against the active one, and makes it active. The gate may be nil.
func (w Work) Promote(ctx context.Context, id string, force bool, gate *Gate) (Outcome, error) {
	h, err := w.history(ctx)
	if err != nil {
		return Outcome{}, err
	}
	active := h.Active()
	v, err := find(h, id)
	if err != nil {
		return Outcome{}, err
	}
	if v == active {
		return w.alreadyActive(ctx, v)
	}
	if err := w.retryOutages(ctx, func() error { return w.mayCatchUp(ctx, active, v) }); err != nil && !force {
		return Outcome{}, err
	}
	if w, err = w.readingAs(ctx, v, active); err != nil {
		return Outcome{}, err
	}
	model, err := w.load(ctx, v.Version)
	if err != nil {
		return Outcome{}, err
	}
	defer model.Close()
	gateResult, err := w.runGate(ctx, gate, active.Version, model)
	if err == nil {
		v, err = w.saveGateResult(ctx, v, gateResult)
	}
	if err != nil {
		return Outcome{}, err
	}
	done := Outcome{ID: v.ID, Model: v.Model, Active: true, Eval: gateResult}
	return w.withChanges(ctx, done, active, w.activate(ctx, active, v, model.Scorer, store.Promote, force))
}

// mayCatchUp fails if the topics lack records that the version needs, or if it has some to read and this
// command has another mapping than its replay had.
func (w Work) mayCatchUp(ctx context.Context, active, v *store.State) error {
	if err := w.checkResumable(ctx, active, v); errors.Is(err, errOutOfReach) {
		return fmt.Errorf("%w\nTry: opine replay, which takes the stored text", err)
	} else if err != nil || v.WasActive {
		return err
	}
	if _, _, err := w.pinsWithOwn(ctx, v.ID, false); !errors.Is(err, errOtherSettings) {
		return err
	}
	lags, err := w.lags(ctx, v.ID)
	if slices.ContainsFunc(lags, func(lag pipeline.Lag) bool { return lag.Records() > 0 }) {
		return fmt.Errorf("version %s has records to catch up on, "+
			"and its replay had another mapping than this command\n"+
			"Try: the settings of that replay, which workers will need too", v.ID)
	}
	return err
}

// Rollback undoes the last promotion, unless that is undone already. Where the version before it cannot
// catch up from the topics, a replay of its bundle from the stored text takes its place.
func (w Work) Rollback(ctx context.Context, force bool) (Outcome, error) {
	h, err := w.history(ctx)
	if err != nil {
		return Outcome{}, err
	}
	active, v := h.Active(), h.Previous()
	if v == nil && h.Activation.Action == store.Rollback {
		return w.alreadyActive(ctx, active)
	}
	if v == nil {
		return Outcome{}, fmt.Errorf("there is no version that was active before %s\nTry: opine versions list",
			active.ID)
	}
	if w, err = w.readingAs(ctx, v, active); err != nil {
		return Outcome{}, err
	}
	model, err := w.load(ctx, v.Version)
	if err != nil {
		return Outcome{}, err
	}
	defer model.Close()
	err = w.retryOutages(ctx, func() error { return w.checkResumable(ctx, active, v) })
	if err == nil {
		err = w.activate(ctx, active, v, model.Scorer, store.Rollback, force)
	}
	if errors.Is(err, errOutOfReach) || errors.Is(err, errIncomplete) {
		because, _, _ := strings.Cut(err.Error(), "\n")
		w.Log.Warn("replaying the previous model from the stored text", zap.String("because", because))
		if v, err = w.beginOrResume(ctx, active, model.Bundle, FromStored); err != nil {
			return Outcome{}, err
		}
		err = w.activate(ctx, active, v, model.Scorer, store.Rollback, force)
	}
	return w.withChanges(ctx, Outcome{ID: v.ID, Model: v.Model, Active: true}, active, err)
}

// withChanges adds to a workflow's outcome how the settings differ from those of the version that was active.
func (w Work) withChanges(ctx context.Context, done Outcome, active *store.State, failure error) (Outcome, error) {
	if failure != nil {
		return done, failure
	}
	before, err := w.pins(ctx, active.ID)
	if err != nil {
		return done, err
	}
	after, err := w.pins(ctx, done.ID)
	done.ChangedSettings = changesFrom(before, after)
	return done, err
}

// alreadyActive only finishes the upkeep, which is all that is left if the same command was killed after its switch.
func (w Work) alreadyActive(ctx context.Context, active *store.State) (Outcome, error) {
	done := Outcome{ID: active.ID, Model: active.Model, Active: true, Already: true}
	return done, w.Pipeline.FinishUpkeep(ctx, active.Version)
}

// activate switches by one entry in the log, which every view reads. All else comes before it
// and can be repeated, and the version is kept up to date throughout.
func (w Work) activate(
	ctx context.Context, active, v *store.State, scorer *infer.Scorer, action store.Action, force bool,
) error {
	if action == store.Promote && !force {
		if err := refuseIfObjected("version "+v.ID, v.Objection); err != nil {
			return err
		}
	}
	return w.fill(ctx, active, v, scorer, func(ctx context.Context, p *pipeline.Pipeline) error {
		if !force {
			if err := w.applyUndos(ctx, active.Version, v.Version); err != nil {
				return err
			}
			if err := w.retryOutages(ctx, func() error {
				return w.checkComplete(ctx, active.ID, v.ID, action)
			}); err != nil {
				return err
			}
		}
		if err := p.FinishUpkeep(ctx); err != nil { // Or the switch could show empty figures.
			return err
		}
		if err := p.CatchUp(ctx); err != nil {
			return err
		}
		if _, err := w.appendEntry(ctx, func(h store.History) (*store.Entry, error) {
			if now, err := find(h, v.ID); err != nil || now == h.Active() {
				return nil, err
			} else if h.Active().ID != active.ID {
				return nil, fmt.Errorf("version %s became active meanwhile, so %s was not promoted\n"+
					"Try: the same command again, to replace that one", h.Active().ID, v.ID)
			}
			return &store.Entry{Action: action, Version: v.Version}, nil
		}); err != nil {
			return err
		}
		w.Log.Info("switched the active version", zap.String("from", active.ID), zap.String("to", v.ID))
		return p.CatchUp(ctx)
	})
}
