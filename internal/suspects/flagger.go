// Package suspects keeps the groups of suspect reviews up to date, and lets editors exclude reviews.
// Package detect, below it, decides what is suspect.
package suspects

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"

	"opine/aggregate"
	"opine/internal/store"
)

// Bounds of one piece of work.
const (
	reviewsFollowed = 5000
	// A round takes marks until they name this many days.
	daysInRound = 1_000_000
	// A piece counts days until it has daysCounted, or until they have had reviewsCounted changes.
	daysCounted, reviewsCounted = 5000, 50_000
	scopesSearched              = 200
)

//go:embed sql/*.sql
var sqlFiles embed.FS

func statement(name string) string {
	sql, err := sqlFiles.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err) // Only a wrong name can do this.
	}
	return string(sql)
}

// place is one day of one scope: the reviews of a product on a source.
type place struct {
	scope uint64
	day   int32
}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.scope, other.scope), cmp.Compare(p.day, other.day))
}

// Flagger is the step of the upkeep that finds suspect reviews.
type Flagger struct {
	db *store.DB
	// round is the work in hand. If the process is killed, its marks are still there.
	round round
}

// round is what some marks leave to do: first the days to count, and then the scopes to search.
type round struct {
	version string
	marks   []uuid.UUID
	// full is set if it could not take all marks.
	full      bool
	changes   map[place]int
	uncounted []place
	// unsearched has the first and the last changed day of each scope.
	unsearched []span
}

// NewFlagger starts nothing.
func NewFlagger(db *store.DB) *Flagger { return &Flagger{db: db} }

// Step does a piece of the work, and reports whether more is waiting. It notes all reviews that have changed before
// it counts their days, so that a day is counted once however its reviews arrive.
func (f *Flagger) Step(ctx context.Context, version store.Version) (more bool, err error) {
	r := &f.round
	switch {
	case r.version != version.ID || len(r.marks) == 0:
		if more, err = aggregate.Follow(ctx, f.db, version, "suspects", reviewsFollowed, f.note); more || err != nil {
			return more, err
		}
		*r, err = f.nextRound(ctx, version.ID)
		return len(r.marks) > 0, err
	case len(r.uncounted) > 0:
		n := 0
		for reviews := 0; n < min(len(r.uncounted), daysCounted) && reviews < reviewsCounted; n++ {
			reviews += r.changes[r.uncounted[n]]
		}
		if err := f.count(ctx, version.ID, r.uncounted[:n]); err != nil {
			return false, fmt.Errorf("count the reviews of %d days: %w", n, err)
		}
		r.uncounted = r.uncounted[n:]
	case len(r.unsearched) > 0:
		n := min(len(r.unsearched), scopesSearched)
		if err := f.search(ctx, version, r.unsearched[:n]); err != nil {
			return false, fmt.Errorf("search %d products for suspect reviews: %w", n, err)
		}
		r.unsearched = r.unsearched[n:]
	default:
		return f.endRound(ctx)
	}
	return true, nil
}

// nextRound takes the waiting marks.
func (f *Flagger) nextRound(ctx context.Context, version string) (round, error) {
	r := round{version: version, changes: map[place]int{}}
	args := []any{clickhouse.Named("version", version), clickhouse.Named("most", daysInRound)}
	named := 0
	err := f.db.Each(ctx, statement("select_marks"), args, func(rows driver.Rows) error {
		var mark uuid.UUID
		var days []int32
		var scopes []uint64
		var reviews []uint32
		if err := rows.Scan(&mark, &days, &scopes, &reviews); err != nil {
			return err
		}
		r.marks, named = append(r.marks, mark), named+len(days)
		for i, day := range days {
			r.changes[place{scopes[i], day}] += int(reviews[i])
		}
		return nil
	})
	if err != nil {
		return round{}, fmt.Errorf("list the days to search for suspect reviews: %w", err)
	}
	r.full = named >= daysInRound
	for p := range r.changes {
		r.uncounted = append(r.uncounted, p)
	}
	slices.SortFunc(r.uncounted, place.compare)
	for _, p := range r.uncounted {
		if last := len(r.unsearched) - 1; last >= 0 && r.unsearched[last].scope == p.scope {
			r.unsearched[last].to = int(p.day)
		} else {
			r.unsearched = append(r.unsearched, span{p.scope, int(p.day), int(p.day)})
		}
	}
	return r, nil
}

// endRound strikes the marks off. More is waiting only if the round could not take all.
func (f *Flagger) endRound(ctx context.Context) (more bool, _ error) {
	var rows [][]any
	for _, mark := range f.round.marks {
		rows = append(rows, []any{f.round.version, mark, true, uint32(0), []int32{}, []uint64{}, []uint32{}})
	}
	if err := f.db.Insert(ctx, statement("insert_marks"), rows); err != nil {
		return false, fmt.Errorf("note that %d days were searched: %w", len(f.round.changes), err)
	}
	more, f.round = f.round.full, round{}
	return more, nil
}
