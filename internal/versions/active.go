// Package versions ties bundles to the versions of a database, and fills, compares and switches those.
package versions

import (
	"context"
	"errors"

	"opine/infer"
	"opine/internal/store"
)

// Active returns the active version with a scorer of its bundle, which the caller must close.
//
// On an empty database it registers chosen, or the built-in bundle if chosen is nil. After that
// the database decides, so that upgrading opine never changes the model: a chosen bundle must be
// the active one.
func Active(
	ctx context.Context, db *store.DB, chosen *infer.Bundle, config infer.Config,
) (store.Version, *infer.Scorer, error) {
	version, err := db.ActiveVersion(ctx)
	empty := errors.Is(err, store.ErrNoVersion)
	if err != nil && !empty {
		return version, nil, err
	}
	bundle, err := BundleToRun(ctx, db, version, chosen)
	if err != nil {
		return version, nil, err
	}
	// It is loaded before it is registered, so that a bundle that does not work never becomes active.
	model, err := newModel(bundle, config)
	if err != nil || !empty {
		return version, model.Scorer, err
	}
	version, err = register(ctx, db, bundle)
	if err == nil && version.Bundle == bundle.ID() {
		return version, model.Scorer, nil
	}
	if err := errors.Join(err, model.Close()); err != nil {
		return version, nil, err
	}
	return Active(ctx, db, chosen, config) // Another worker has registered another bundle first.
}

// register offers a bundle as the first version, and returns the version that is then active.
func register(ctx context.Context, db *store.DB, bundle *infer.Bundle) (store.Version, error) {
	files, err := bundle.Files()
	if err != nil {
		return store.Version{}, err
	}
	return db.RegisterFirst(ctx, store.Version{Bundle: bundle.ID(), Model: bundle.Name()}, files)
}
