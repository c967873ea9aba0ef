package versions

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
)

var (
	//go:embed sql/select_counts.sql
	selectCounts string
	//go:embed sql/select_sizes.sql
	selectSizes string
)

// Listed describes a version.
type Listed struct {
	ID     string `json:"id"`
	Active bool   `json:"active"`
	Model  string `json:"model"`
	// State is active, replaying, ready, blocked, previous, retired or dropping.
	State     string `json:"state"`
	Objection string `json:"objection,omitempty"`
	Reviews   uint64 `json:"reviews"`
	Triplets  uint64 `json:"triplets"`
	// Progress is the percentage of what the active version has read that this one has too.
	Progress float64 `json:"progress"`
	// Bytes is what its reviews take on disk, or nil for a user who may not see that.
	Bytes     *uint64   `json:"bytes"`
	CreatedAt time.Time `json:"created_at"`
}

// List describes the versions that take room, oldest first.
func List(ctx context.Context, db *store.DB) ([]Listed, error) {
	h, err := db.History(ctx)
	if err != nil || h.Active() == nil {
		return []Listed{}, err
	}
	reviews, triplets, sizes := map[string]uint64{}, map[string]uint64{}, map[string]uint64{}
	if err := db.Each(ctx, selectCounts, nil, func(rows driver.Rows) error {
		var id string
		var r, t uint64
		err := rows.Scan(&id, &r, &t)
		reviews[id], triplets[id] = r, t
		return err
	}); err != nil {
		return nil, fmt.Errorf("count the versions' reviews: %w", err)
	}
	shares, hidden := store.Gather[map[string]uint64](ctx, db, selectSizes)
	if hidden != nil && !store.Refused(hidden) {
		return nil, fmt.Errorf("measure the versions: %w", hidden)
	}
	for _, share := range shares {
		for id, size := range share {
			sizes[id] += size
		}
	}
	goal, err := db.Ledger(h.Active().ID).Checkpoints(ctx)
	if err != nil {
		return nil, err
	}

	unfreed, err := db.Unfreed(ctx, h)
	if err != nil {
		return nil, err
	}

	var list []Listed
	for _, v := range h.Versions {
		if v.Dropped && !slices.Contains(unfreed, v) {
			continue
		}
		reached, err := db.Ledger(v.ID).Checkpoints(ctx)
		if err != nil {
			return nil, err
		}
		var done, total int64
		for partition, checkpoint := range goal {
			done, total = done+min(checkpoint.Next, reached[partition].Next), total+checkpoint.Next
		}
		if len(reached) == 0 { // It is being filled from stored rows, if at all.
			done, total = int64(reviews[v.ID]), int64(reviews[h.Active().ID])
		}
		l := Listed{
			ID: v.ID, Active: v == h.Active(), Model: v.Model, State: state(h, v), Objection: v.Objection,
			Reviews: reviews[v.ID], Triplets: triplets[v.ID], Progress: 100, CreatedAt: v.At.Truncate(time.Second),
		}
		if done < total && !l.Active {
			l.Progress = math.Floor(1000*float64(done)/float64(total)) / 10
		}
		if hidden == nil {
			l.Bytes = new(sizes[v.ID])
		}
		list = append(list, l)
	}
	return list, nil
}

func state(h store.History, v *store.State) string {
	switch {
	case v == h.Active():
		return "active"
	case v.Dropped:
		return "dropping"
	case v == h.Previous():
		return "previous"
	case v.WasActive:
		return "retired"
	case !v.Complete:
		return "replaying"
	case v.Objection != "":
		return "blocked"
	}
	return "ready"
}
