package suspects

import (
	"context"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/internal/store"
)

// Trust is the step of the upkeep that tells the figures which reviews are suspect and which are excluded.
// It follows the active version, since the figures keep that once for all versions.
type Trust struct {
	db *store.DB
	// told is the basis that review_trust was last brought in line with.
	told string
}

// NewTrust starts nothing.
func NewTrust(db *store.DB) *Trust { return &Trust{db: db} }

// Step writes whatever review_trust lacks, if the groups or the exclusions have changed.
func (t *Trust) Step(ctx context.Context, _ store.Version) (more bool, _ error) {
	var basis string
	var now uint64
	if err := t.db.QueryRow(ctx, statement("select_basis")).Scan(&basis, &now); err != nil {
		return false, fmt.Errorf("look for new suspect or excluded reviews: %w", err)
	}
	if basis == t.told {
		return false, nil
	}
	if err := t.db.Exec(ctx, statement("insert_trust"), clickhouse.Named("sequence", now)); err != nil {
		return false, fmt.Errorf("mark reviews as suspect or excluded: %w", err)
	}
	t.told = basis
	return false, nil
}
