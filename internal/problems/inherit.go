package problems

import (
	"context"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
)

// leastShared is the part of a problem's reviews that its heir must have.
const leastShared = 0.2

// found is a problem of one version, before users' edits.
type found struct {
	id, category string
	request      bool
	// groups has the largest first.
	groups        []uint64
	ids, wholeIDs []string
	// reviews counts those that both versions have.
	reviews float64
}

// match is what a problem of another version has in common with one of this version.
type match struct {
	theirs, ours *found
}

// overlap counts the reviews that two problems share, and those in which they even have the same finding.
type overlap struct{ reviews, findings float64 }

func (m match) strength(o overlap) float64 {
	strength := (o.reviews + o.findings) / (m.theirs.reviews + m.ours.reviews - o.reviews)
	if m.theirs.category == m.ours.category {
		strength *= 1.25
	}
	return strength
}

// inherit makes the problems' ids of every version that was once active stand for problems of this one. Users' edits,
// themes and links hold only ids, so they all carry over. Two bundles' vectors cannot be compared, so problems are
// matched by the reviews that they share.
func inherit(ctx context.Context, db *store.DB, version string) error {
	history, err := db.History(ctx)
	if err != nil {
		return err
	}
	for _, other := range slices.Backward(history.Versions) {
		if other.ID == version || !other.WasActive || other.Dropped {
			continue
		}
		if err := inheritFrom(ctx, db, version, other.ID); err != nil {
			return fmt.Errorf("carry over the problems of version %s: %w", other.ID, err)
		}
	}
	return nil
}

func inheritFrom(ctx context.Context, db *store.DB, version, other string) error {
	theirs, err := readFound(ctx, db, other)
	if err != nil {
		return err
	}
	ours, err := readFound(ctx, db, version)
	if err != nil || len(ours) == 0 {
		return err
	}
	known := map[string]bool{}
	for _, p := range ours {
		known[p.id] = true
	}
	args := []any{clickhouse.Named("version", version), clickhouse.Named("other", other)}
	if err := db.Each(ctx, query("select_aliases"), args, func(rows driver.Rows) error {
		var id string
		err := rows.Scan(&id)
		known[id] = true
		return err
	}); err != nil {
		return err
	}
	if !slices.ContainsFunc(theirs, func(p *found) bool { return !known[p.id] }) {
		return nil
	}

	overlaps, err := readOverlaps(ctx, db, args, theirs, ours)
	if err != nil {
		return err
	}
	best := map[*found]match{}
	for m, o := range overlaps {
		for _, p := range []*found{m.theirs, m.ours} {
			rival, hasRival := best[p]
			if !hasRival || m.beats(o, rival, overlaps[rival]) {
				best[p] = m
			}
		}
	}
	var aliases [][]any
	for _, p := range theirs {
		m := best[p]
		group := uint64(0) // With no heir it stands for nothing, and is not tried again.
		if m.ours != nil && overlaps[m].reviews >= leastShared*p.reviews {
			group = m.ours.groups[0]
		}
		for _, id := range p.ids {
			if !known[id] {
				aliases = append(
					aliases,
					[]any{version, id, group, best[m.ours] == m && slices.Contains(p.wholeIDs, id)},
				)
			}
		}
	}
	return db.Insert(ctx, query("insert_aliases"), aliases)
}

// beats settles ties by the ids, so that two processes agree.
func (m match) beats(o overlap, rival match, its overlap) bool {
	if a, b := m.strength(o), rival.strength(its); a != b {
		return a > b
	}
	return m.theirs.id+m.ours.id < rival.theirs.id+rival.ours.id
}

func readFound(ctx context.Context, db *store.DB, version string) (problems []*found, _ error) {
	err := db.Each(
		ctx,
		query("select_found"),
		[]any{clickhouse.Named("version", version)},
		func(rows driver.Rows) error {
			p := &found{}
			problems = append(problems, p)
			return rows.Scan(&p.id, &p.request, &p.category, &p.groups, &p.ids, &p.wholeIDs)
		},
	)
	return problems, err
}

func readOverlaps(ctx context.Context, db *store.DB, args []any, theirs, ours []*found) (map[match]overlap, error) {
	ofGroup := map[uint64]*found{}
	for _, p := range slices.Concat(theirs, ours) {
		for _, group := range p.groups {
			ofGroup[group] = p
		}
	}
	overlaps := map[match]overlap{}
	err := db.Each(ctx, query("select_shared"), args, func(rows driver.Rows) error {
		var theirKeys, ourKeys []uint32
		var theirGroups, ourGroups []uint64
		if err := rows.Scan(&theirKeys, &theirGroups, &ourKeys, &ourGroups); err != nil {
			return err
		}
		counted, inReview := map[*found]bool{}, map[match]overlap{}
		for _, group := range slices.Concat(theirGroups, ourGroups) {
			if p := ofGroup[group]; p != nil && !counted[p] {
				counted[p], p.reviews = true, p.reviews+1
			}
		}
		for i, theirGroup := range theirGroups {
			for j, ourGroup := range ourGroups {
				m := match{ofGroup[theirGroup], ofGroup[ourGroup]}
				if m.theirs == nil || m.ours == nil || m.theirs.request != m.ours.request {
					continue
				}
				o := inReview[m]
				if theirKeys[i] == ourKeys[j] {
					o.findings = 1
				}
				inReview[m] = o
			}
		}
		for m, o := range inReview {
			overlaps[m] = overlap{overlaps[m].reviews + 1, overlaps[m].findings + o.findings}
		}
		return nil
	})
	return overlaps, err
}
