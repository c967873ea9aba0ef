package versions

import (
	"context"
	"errors"
	"fmt"

	"opine/infer"
	"opine/internal/manual"
	"opine/internal/store"
)

// Model is a bundle that is loaded on this machine's device. Whoever loads one must close it.
type Model struct {
	*infer.Scorer
	Bundle *infer.Bundle
}

// Load returns a version's model, checked on this machine's device.
func Load(ctx context.Context, db *store.DB, version store.Version, config infer.Config) (Model, error) {
	var model Model
	bundle, err := BundleOf(ctx, db, version)
	if err == nil {
		model, err = newModel(bundle, config)
	}
	if err != nil {
		return Model{}, fmt.Errorf("version %s: %w", version.ID, err)
	}
	return model, nil
}

func (w Work) load(ctx context.Context, version store.Version) (Model, error) {
	return Load(ctx, w.DB, version, w.Infer)
}

// loadCandidate returns the model that a replay scores with: the chosen bundle, or the active version's if that is nil.
func (w Work) loadCandidate(ctx context.Context, chosen *infer.Bundle, active store.Version) (Model, error) {
	if chosen == nil {
		return w.load(ctx, active)
	}
	return newModel(chosen, w.Infer)
}

func newModel(bundle *infer.Bundle, config infer.Config) (Model, error) {
	scorer, err := infer.New(config, bundle)
	if err != nil {
		return Model{}, manual.See(manual.ModelFails, err)
	}
	return Model{Scorer: scorer, Bundle: bundle}, nil
}

// BundleToRun returns the bundle that a worker starts with. That is the active version's, and a chosen bundle
// must be the same. On an empty database, whose active version is the zero one, it is the chosen bundle,
// or the built-in one if that is nil.
func BundleToRun(ctx context.Context, db *store.DB, active store.Version, chosen *infer.Bundle) (*infer.Bundle, error) {
	switch {
	case chosen == nil && active.ID == "":
		return infer.Builtin()
	case chosen == nil:
		return BundleOf(ctx, db, active)
	case active.ID == "" || chosen.ID() == active.Bundle:
		return chosen, nil
	}
	return nil, manual.See(manual.ChangeModel, fmt.Errorf("--model holds %s, "+
		"but the active version %s of database %s uses bundle %s\n"+
		"Try: leave --model out. To change the model: opine replay --promote, with this --model",
		chosen.Name(), active.ID, db.Name(), active.Bundle))
}

// BundleOf reads a version's bundle from the database, unless it is the built-in one.
func BundleOf(ctx context.Context, db *store.DB, version store.Version) (*infer.Bundle, error) {
	builtin, err := infer.Builtin()
	if err != nil || builtin.ID() == version.Bundle {
		return builtin, err
	}
	files, err := db.Bundle(ctx, version.Bundle)
	if err != nil {
		return nil, err
	}
	bundle, err := infer.OpenBundle(files)
	if err == nil && bundle.ID() != version.Bundle {
		err = errors.New("its manifest is that of another bundle")
	}
	if err != nil {
		return nil, fmt.Errorf("load bundle %s from ClickHouse: %w", version.Bundle, err)
	}
	return bundle, nil
}
