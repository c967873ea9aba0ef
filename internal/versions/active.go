// Package versions ties bundles to the versions of a database, and fills, compares and switches those.
package versions

import (
	"context"
	"errors"
	"fmt"

	"opine/infer"
	"opine/internal/store"
)

// Active returns the active version with a scorer of its bundle, which the caller must close.
//
// On an empty database it registers chosen, or the built-in bundle if chosen is nil. After that
// the database decides, so that upgrading opine never changes the model: a chosen bundle must be
// the active one.
func Active(ctx context.Context, db *store.DB, chosen *infer.Bundle, config infer.Config) (store.Version, *infer.Scorer, error) {
	version, err := db.ActiveVersion(ctx)
	if errors.Is(err, store.ErrNoVersion) {
		var scorer *infer.Scorer
		if version, scorer, err = register(ctx, db, chosen, config); scorer != nil {
			return version, scorer, nil
		}
	}
	if err != nil {
		return version, nil, err
	}
	bundle, err := Bundle(ctx, db, version, chosen)
	if err != nil {
		return version, nil, err
	}
	scorer, err := infer.New(config, bundle)
	return version, scorer, err
}

// Bundle returns a version's, which chosen must be unless it is nil. For the zero version it
// returns the one that would be registered.
func Bundle(ctx context.Context, db *store.DB, version store.Version, chosen *infer.Bundle) (bundle *infer.Bundle, err error) {
	if bundle = chosen; bundle == nil {
		bundle, err = infer.Builtin()
	}
	if err != nil || version.ID == "" || bundle.ID() == version.Bundle {
		return bundle, err
	}
	if chosen != nil {
		return nil, fmt.Errorf("--model holds %s, but the active version %s of database %s uses bundle %s\n"+
			"Try: leave --model out. To change the model: opine replay --model DIR --promote",
			chosen.Name(), version.ID, db.Name(), version.Bundle)
	}
	return storedBundle(ctx, db, version.Bundle)
}

func storedBundle(ctx context.Context, db *store.DB, id string) (*infer.Bundle, error) {
	files, err := db.Bundle(ctx, id)
	if err != nil {
		return nil, err
	}
	bundle, err := infer.OpenBundle(files)
	if err == nil && bundle.ID() != id {
		err = errors.New("its manifest is that of another bundle")
	}
	if err != nil {
		return nil, fmt.Errorf("load bundle %s from ClickHouse: %w", id, err)
	}
	return bundle, nil
}

// register loads the bundle first, so that one that does not work never becomes active.
// It returns no scorer if another bundle won the race.
func register(ctx context.Context, db *store.DB, chosen *infer.Bundle, config infer.Config) (version store.Version, _ *infer.Scorer, err error) {
	bundle, err := Bundle(ctx, db, version, chosen)
	if err != nil {
		return version, nil, err
	}
	scorer, err := infer.New(config, bundle)
	if err != nil {
		return version, nil, err
	}
	files, err := bundle.Files()
	if err == nil {
		version, err = db.RegisterFirst(ctx, store.Version{Bundle: bundle.ID(), Model: bundle.Name()}, files)
	}
	if err != nil || version.Bundle != bundle.ID() {
		return version, nil, errors.Join(err, scorer.Close())
	}
	return version, scorer, nil
}
