package versions

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/store"
)

// Where a replay takes the reviews from.
const (
	FromTopic  = "topic"
	FromStored = "stored"
)

// Replay says what to score again, and with what.
type Replay struct {
	// Bundle is nil for the active one.
	Bundle *infer.Bundle
	// From is FromTopic, FromStored, or empty for whichever gives all reviews.
	From           string
	Promote, Force bool
	// Gate may be nil.
	Gate *Gate
}

// Outcome is the version that a workflow has left ready or active.
type Outcome struct {
	ID     string `json:"id"`
	Model  string `json:"model"`
	Active bool   `json:"active"`
	// Eval is nil unless there was a gate.
	Eval *GateResult `json:"eval,omitempty"`
	// ChangedSettings says what workers need for this version and did not for the one before, if anything.
	ChangedSettings string `json:"changed_settings,omitempty"`
	// Already is set if there was nothing to do.
	Already bool `json:"-"`
}

// Replay fills a new version. If the same replay was begun before, here or elsewhere, it joins that.
func (w Work) Replay(ctx context.Context, r Replay) (Outcome, error) {
	h, err := w.history(ctx)
	if err != nil {
		return Outcome{}, err
	}
	active := h.Active()
	if r.Bundle != nil && r.Bundle.ID() == active.Bundle && w.sameSettings(active, r.From) {
		return w.alreadyActive(ctx, active)
	}
	model, err := w.loadCandidate(ctx, r.Bundle, active.Version)
	if err != nil {
		return Outcome{}, err
	}
	defer model.Close()
	gateResult, err := w.runGate(ctx, r.Gate, active.Version, model)
	if err == nil && r.Promote && !r.Force {
		err = refuseIfObjected(model.Bundle.Name(), gateResult.objection()) // Before the work, and not after it.
	}
	if err != nil {
		return Outcome{}, err
	}
	v, err := w.beginOrResume(ctx, active, model.Bundle, r.From)
	if err == nil {
		v, err = w.saveGateResult(ctx, v, gateResult)
	}
	if err != nil {
		return Outcome{}, err
	}
	done := Outcome{ID: v.ID, Model: v.Model, Active: r.Promote, Eval: gateResult}
	if r.Promote {
		return w.withChanges(ctx, done, active, w.activate(ctx, active, v, model.Scorer, store.Promote, r.Force))
	}
	return w.withChanges(ctx, done, active, w.fill(ctx, active, v, model.Scorer, nil))
}

// sameSettings reports whether a version is what a replay with these settings would make.
func (w Work) sameSettings(v *store.State, from string) bool {
	return v.MappingHash == w.mappingHash() && (from == "" || (from == FromStored) == (v.FilledFrom != ""))
}

// beginOrResume returns the version to fill: one that was begun with the same bundle and settings and can
// still be completed, or else a new one.
func (w Work) beginOrResume(
	ctx context.Context, active *store.State, bundle *infer.Bundle, from string,
) (v *store.State, _ error) {
	entry := store.Entry{
		Action:      store.Register,
		Version:     store.Version{Bundle: bundle.ID(), Model: bundle.Name()},
		MappingHash: w.mappingHash(),
	}
	if _, err := w.appendEntry(ctx, func(h store.History) (*store.Entry, error) {
		for _, v = range slices.Backward(h.Versions) {
			// A version that was active is never resumed, unless another process of this replay has just promoted it.
			fresh := !v.WasActive || v == h.Active() && v.ID != active.ID
			if !fresh || v.Dropped || v.Bundle != bundle.ID() || !w.sameSettings(v, from) {
				continue
			}
			err := w.checkResumable(ctx, active, v)
			if !errors.Is(err, errOutOfReach) {
				return nil, err
			}
			w.Log.Warn("starting anew, and leaving an earlier replay to be dropped", zap.Error(err))
		}
		if id, err := w.DB.Forgotten(ctx, h); err != nil || id != "" {
			return &store.Entry{Action: store.Drop, Version: store.Version{ID: id}}, err
		}
		filledFrom, err := w.chooseFilledFrom(ctx, active, from)
		if err == nil { // The files go first, so that no entry names a bundle that is not whole.
			err = w.saveBundle(ctx, bundle)
		}
		entry.ID, entry.FilledFrom = h.NextID(bundle.ID()), filledFrom
		return &entry, err
	}); err != nil {
		return nil, err
	}
	// Save it again: dropping another version of this bundle removes the files, and may have come before the entry.
	return v, w.retryOutages(ctx, func() error { return w.saveBundle(ctx, bundle) })
}

// saveBundle stores a bundle, unless it is there. It gives the memory back, so that it does not add to that of scoring.
func (w Work) saveBundle(ctx context.Context, bundle *infer.Bundle) error {
	defer debug.FreeOSMemory()
	files, err := bundle.Files()
	if err != nil {
		return err
	}
	return w.DB.SaveBundle(ctx, bundle.ID(), files)
}
