package versions

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/infer"
	"opine/internal/store"
)

var (
	//go:embed sql/select_bundle_format.sql
	selectBundleFormat string
	//go:embed sql/select_bundle_languages.sql
	selectBundleLanguages string
)

// ReplayMultilingual is the command that moves a database to the multilingual model.
const ReplayMultilingual = "opine replay --model multilingual --promote"

// ActiveLanguages returns the tags of the languages that a database's model reads, or [store.ErrNoVersion].
func ActiveLanguages(ctx context.Context, db *store.DB) (languages []string, _ error) {
	active, err := db.ActiveVersion(ctx)
	if err != nil {
		return nil, err
	}
	err = db.QueryRow(ctx, selectBundleLanguages, clickhouse.Named("bundle", active.Bundle)).Scan(&languages)
	if err != nil {
		return nil, fmt.Errorf("read the languages of bundle %s: %w", active.Bundle, err)
	}
	return languages, nil
}

// ReleasedBuiltins returns the id of the bundle that each release so far had built in.
func ReleasedBuiltins() []string {
	return []string{
		"518520161e0ad7ba", // 0.1.0
		"d07fa4f2c8c3318a", // 0.2.0
	}
}

// NewerBuiltin returns the name of the built-in model if a database would gain by moving to it, and otherwise "".
func NewerBuiltin(ctx context.Context, db *store.DB, active store.Version) (string, error) {
	builtin, err := infer.Builtin()
	if err != nil {
		return "", err
	}
	var format int64
	err = db.QueryRow(ctx, selectBundleFormat, clickhouse.Named("bundle", active.Bundle)).Scan(&format)
	if err != nil {
		return "", fmt.Errorf("read the format of bundle %s: %w", active.Bundle, err)
	}
	if !supersedes(bundleAge{builtin.ID(), builtin.Format()}, bundleAge{active.Bundle, int(format)}) {
		return "", nil
	}
	return builtin.Name(), nil
}

// bundleAge is what tells how old a bundle is. The format is 0 if its manifest is not in the database.
type bundleAge struct {
	id     string
	format int
}

// supersedes is true of an earlier release's built-in bundle, and of any bundle of an earlier format, which cannot
// tell all that today's can. Any other bundle is the user's own choice, or comes from a later opine.
func supersedes(builtin, active bundleAge) bool {
	if active.id == builtin.id {
		return false
	}
	earlierFormat := 0 < active.format && active.format < builtin.format
	return earlierFormat || slices.Contains(ReleasedBuiltins(), active.id)
}
