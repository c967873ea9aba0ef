// Package versions ties bundles to the versions of a database.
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
	bundle := chosen
	version, err := db.ActiveVersion(ctx)
	empty := errors.Is(err, store.ErrNoVersion)
	if err != nil && !empty {
		return version, nil, err
	}
	if bundle == nil {
		if bundle, err = infer.Builtin(); err != nil {
			return version, nil, err
		}
	}
	if empty {
		var scorer *infer.Scorer
		if version, scorer, err = register(ctx, db, bundle, config); scorer != nil || err != nil {
			return version, scorer, err
		}
	}
	if bundle.ID() != version.Bundle {
		if chosen != nil {
			return version, nil, fmt.Errorf("--model holds %s, but the active version %s of database %s uses bundle %s\n"+
				"Try: leave --model out. Changing the model takes a replay (opine replay), or another database in --clickhouse",
				chosen.Name(), version.ID, db.Name(), version.Bundle)
		}
		files, err := db.Bundle(ctx, version.Bundle)
		if err != nil {
			return version, nil, err
		}
		if bundle, err = infer.OpenBundle(files); err != nil {
			return version, nil, fmt.Errorf("load bundle %s from ClickHouse: %w", version.Bundle, err)
		}
	}
	scorer, err := infer.New(config, bundle)
	return version, scorer, err
}

// register loads the bundle first, so that one that does not work never becomes active.
// It returns no scorer if another bundle won the race.
func register(ctx context.Context, db *store.DB, bundle *infer.Bundle, config infer.Config) (version store.Version, _ *infer.Scorer, err error) {
	scorer, err := infer.New(config, bundle)
	if err != nil {
		return version, nil, err
	}
	files, err := bundle.Files()
	if err == nil {
		version, err = db.RegisterFirst(ctx, bundle.ID(), files)
	}
	if err != nil || version.Bundle != bundle.ID() {
		return version, nil, errors.Join(err, scorer.Close())
	}
	return version, scorer, nil
}
